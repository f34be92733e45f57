#include "cli/subcommands.h"

int main(int argc, char** argv) {
  return potluck::RunCommandLine(argc, argv, [](potluck::Command program) {
    potluck::AddTrain(program);
    potluck::AddEvaluate(program);
    potluck::AddCheck(program);
    potluck::AddSample(program);
    potluck::AddBench(program);
    potluck::AddGroups(program);
    potluck::AddStudy(program);
    potluck::AddServe(program);
    potluck::AddModels(program);
    potluck::AddRecommend(program);
    potluck::AddStatus(program);
    potluck::AddEvents(program);
    potluck::AddItems(program);
    potluck::AddUsers(program);
  });
}
