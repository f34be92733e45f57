"""CAGR's default network in PyTorch, trained on batches that cagr_bench wrote.

The batches are made into tensors before the clock starts, so unlike Potluck this pays nothing for
sampling. Those of one step are joined for the network, which suits PyTorch better than a loop.
"""

import itertools
import json
import math
import sys
import time
from types import SimpleNamespace

import torch
from torch import nn
from torch.nn import functional

SECONDS = 4


def runs(values, starts):
    return [values[first:last] for first, last in itertools.pairwise(starts)]


def padded(lists, dtype=torch.long):
    width = max(map(len, lists), default=1)
    return torch.tensor([row + [0] * (width - len(row)) for row in lists], dtype=dtype)


def join(batches):
    users, neighbours, fields, groups, individuals, order = [], [], [], [], [], []
    for batch in batches:
        own_groups = runs(batch["members"], batch["member_starts"])
        order += [(0, len(groups) + place) for place in range(len(own_groups))]
        order += [(1, len(individuals) + place) for place in range(len(batch["individuals"]))]
        groups += [[len(users) + member for member in group] for group in own_groups]
        individuals += [len(users) + user for user in batch["individuals"]]
        for field in runs(batch["fields"], batch["field_starts"]):
            fields.append([len(neighbours) + friend for friend in field])
        users += batch["users"]
        neighbours += batch["neighbours"]

    def by_chooser(key):
        return [run for batch in batches for run in runs(batch[key], batch["positive_starts"])]

    def by_batch(key, dtype):
        return padded([batch[key] for batch in batches], dtype)

    return SimpleNamespace(
        users=torch.tensor(users),
        neighbours=torch.tensor(neighbours),
        fields=torch.tensor([friend for field in fields for friend in field]),
        field_starts=torch.tensor([0, *itertools.accumulate(map(len, fields))][:-1]),
        members=padded(groups),
        present=padded([[1] * len(group) for group in groups], torch.bool),
        individuals=torch.tensor(individuals),
        order=torch.tensor([place + kind * len(groups) for kind, place in order]),
        positives=padded(by_chooser("positives")),
        weights=padded(by_chooser("positive_weights"), torch.float),
        log_chances=padded(by_chooser("positive_log_chances"), torch.float),
        negatives=by_batch("negatives", torch.long),
        negative_offsets=by_batch("negative_weights", torch.float).log()
        - by_batch("negative_log_chances", torch.float),
    )


class Cagr(nn.Module):
    def __init__(self, users, items, width, heads, views, penalty):
        super().__init__()
        self.heads, self.views, self.penalty = heads, views, penalty
        self.users = nn.Embedding(users, width, sparse=True)
        self.items = nn.Embedding(items, width + 1, sparse=True)
        for table in (self.users, self.items):
            nn.init.normal_(table.weight, std=0.03)
        self.message = nn.Linear(width, width)
        self.from_self = nn.Linear(width, width)
        self.from_friends = nn.Linear(width, width, bias=False)
        self.vote = nn.Linear(views * width, views, bias=False)
        self.project = nn.Linear(width, 3 * width, bias=False)
        self.combine = nn.Linear(width, width, bias=False)
        self.hidden = nn.Linear(width, width)
        self.context = nn.Linear(width, 1, bias=False)
        self.gates = nn.Parameter(torch.zeros(2))

    def convolve(self, step):
        own = self.users(step.users)
        messages = self.message(self.users(step.neighbours)).relu()
        pooled = functional.embedding_bag(step.fields, messages, step.field_starts, mode="mean")
        views = self.from_friends(pooled).view(len(own), self.views, -1)
        views = functional.normalize((views + self.from_self(own)[:, None]).relu(), dim=-1)
        votes = self.vote(views.flatten(1)).softmax(-1)
        return own + self.gates[0] * (votes[..., None] * views).sum(1)

    def attend(self, members, present):
        roles = self.project(members).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(*roles, attn_mask=present[:, None, None])
        activations = self.hidden(self.combine(mixed.transpose(1, 2).flatten(2))).tanh()
        weights = self.context(activations).masked_fill(~present[..., None], -math.inf).softmax(1)
        return (weights * (members + self.gates[1] * activations)).sum(1)

    def forward(self, step):
        users = self.convolve(step)
        groups = self.attend(functional.embedding(step.members, users), step.present)
        choosers = torch.cat([groups, users.index_select(0, step.individuals)])
        choosers = choosers.index_select(0, step.order)
        queries = functional.pad(choosers, (0, 1), value=1)  # The last column meets the bias.
        negatives = self.items(step.negatives)
        logits = queries.unflatten(0, (len(negatives), -1)) @ negatives.mT
        rivals = (logits + step.negative_offsets[:, None]).logsumexp(-1).view(-1, 1)
        positives = self.items(step.positives)
        scores = (positives * queries[:, None]).sum(-1)
        losses = functional.softplus(rivals + step.log_chances - scores)
        losses = losses + self.penalty * positives[..., :-1].square().sum(-1)
        return (step.weights * losses).sum() + self.penalty * choosers.square().sum()


class RowAdagrad:
    """Adagrad with one sum for each row, as Potluck has it."""

    RATE = 0.05

    def __init__(self, table):
        self.table = table
        self.squares = torch.full((len(table),), 1e-12)

    @torch.no_grad()
    def step(self):
        gradient = self.table.grad.coalesce()
        rows, values = gradient.indices()[0], gradient.values()
        self.squares.index_add_(0, rows, values.square().mean(1))
        self.table.index_add_(0, rows, values * (-self.RATE * self.squares[rows].rsqrt())[:, None])


def main(path, settings):
    with open(path) as file:
        batches = [json.loads(line) for line in file]
    size = settings["batches_per_step"]
    steps = [join(batches[first : first + size]) for first in range(0, len(batches), size)]
    users = 1 + max(max(batch["users"] + batch["neighbours"]) for batch in batches)
    items = 1 + max(max(batch["positives"] + batch["negatives"]) for batch in batches)
    shape = [settings[key] for key in ("dimensions", "heads", "views", "penalty")]
    network = Cagr(users, items, *shape)
    tables = [network.users.weight, network.items.weight]
    dense = [value for value in network.parameters() if all(value is not one for one in tables)]
    optimisers = [*map(RowAdagrad, tables), torch.optim.Adam(dense, 0.0003, fused=True)]

    def train(step):
        network.zero_grad()
        network(step).backward()
        for optimiser in optimisers:
            optimiser.step()
        return len(step.order)

    train(steps[0])
    examples, start = 0, time.perf_counter()
    for step in itertools.cycle(steps):
        examples += train(step)
        if (elapsed := time.perf_counter() - start) > SECONDS:
            print(json.dumps({"per_second": examples / elapsed}))
            return


if __name__ == "__main__":
    main(sys.argv[1], json.loads(sys.argv[2]))
