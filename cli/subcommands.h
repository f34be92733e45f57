// Each function adds one subcommand, and lives in the file of that name.

#pragma once

#include "cli/command.h"

namespace potluck {

void AddBench(Command program);
void AddCheck(Command program);
void AddEvaluate(Command program);
void AddEvents(Command program);
void AddGroups(Command program);
void AddItems(Command program);
void AddModels(Command program);
void AddRecommend(Command program);
void AddSample(Command program);
void AddServe(Command program);
void AddStatus(Command program);
void AddStudy(Command program);
void AddTrain(Command program);
void AddUsers(Command program);

}  // namespace potluck
