// Measures Statecraft beside the quicker of terraform and tofu. Arguments, if any, pick the cases by name.
import { availableParallelism, cpus } from "node:os";
import { execaSync } from "execa";
import { type Files, removeScratch, scratch } from "../../e2e/support/scratch.ts";
import { formatCount } from "../../shared/words.ts";
import { timeActions, timeConflicts } from "./actions.ts";
import { bestCli, type Folder, timeCommand } from "./commands.ts";
import { type Job, timeJob, timeLaunches, timeManyRoots } from "./jobs.ts";
import { FIRST_RESOURCE, makeState, SHAPES, type Shape } from "./make-state.ts";
import { against, megabytes, ms, ratio, row, table } from "./report.ts";
import { median, repeat } from "./time.ts";

const [SMALL, LARGE] = [1000, 50_000];
const CASES: [number, Shape][] = [
  [SMALL, "mixed"],
  [10_000, "mixed"],
  ...SHAPES.map((shape): [number, Shape] => [LARGE, shape]),
  [150_000, "mixed"],
];
const wanted = process.argv.slice(2);
const isWanted = (name: string): boolean => wanted.length === 0 || wanted.includes(name);

const A = "a/terraform.tfstate";
const B = "b/terraform.tfstate";

const migrationOf = (actions: string[]): string =>
  `migration "multi_state" "bench" {\n  from_dir = "a"\n  to_dir = "b"\n  from_skip_plan = true\n  to_skip_plan = true\n  actions = ${JSON.stringify(actions)}\n}\n`;

const folderOf =
  (files: Files): Folder =>
  () => {
    removeScratch();
    const folder = scratch(files);
    // Otherwise the first flush of whatever is timed would pay for writing these.
    execaSync("sync");
    return folder;
  };

const twoStates = (text: string, more: Files = {}): Folder =>
  folderOf({
    [A]: text,
    [B]: makeState(20, "mixed", 2).replace("aws_eip", "aws_vpc").replaceAll('"name": "r', '"name": "b'),
    "one.hcl": migrationOf([`mv ${FIRST_RESOURCE} ${FIRST_RESOURCE}`]),
    ...more,
  });

const forkOf = (base: string, from: string, to: string): string =>
  base.replaceAll(`"${from}"`, `"${to}"`).replace('"serial": 7', '"serial": 8');

async function openAndMove(): Promise<void> {
  const moves: string[][] = [];
  table("State", "`state list`", "`statecraft list`", "Open in the window");
  for (const [instances, shape] of CASES.filter(([instances, shape]) => isWanted(`${instances} ${shape}`))) {
    const text = makeState(instances, shape);
    const folder = twoStates(text);
    const list = (await bestCli(folder, "list", `-state=${A}`)).time;
    // The machine's speed drifts, so ours follows theirs at once.
    const ourList = await timeCommand(folder, "list", A);
    const move = await bestCli(folder, "mv", `-state=${A}`, `-state-out=${B}`, FIRST_RESOURCE, FIRST_RESOURCE);
    const migrate = await timeCommand(folder, "migrate", "one.hcl");
    const jobs = await repeat(() => timeJob(folder()));
    const ours = (name: keyof Job): number => median(jobs.map((job) => job[name]));
    const name = `${formatCount(instances)}, ${shape}`;
    row(`${name} (${megabytes(text.length)})`, ms(list), against(list, ourList), against(list, ours("open")));
    moves.push([
      ...[
        name,
        ms(move.time),
        ms(ours("review")),
        against(move.time, ours("flushed")),
        against(move.time, ours("applied")),
      ],
      against(move.time, migrate),
      `${megabytes(ours("memory"))} of ${megabytes(move.memory)}`,
    ]);
  }
  table("State", "`state mv`", "Review", "Apply, to flushed", "Apply, to done", "`statecraft migrate`", "Peak memory");
  for (const cells of moves) row(...cells);
}

async function wholeStateJobs(): Promise<void> {
  const base = makeState(LARGE);
  const addresses: string[] = JSON.parse(base)
    .resources.filter((_: unknown, at: number) => at % 80 === 0)
    .slice(0, 200)
    .map(({ module, type, name }: Record<string, string>) => [module ?? [], type, name].flat().join("."));
  const folder = twoStates(base, {
    "many.hcl": migrationOf(addresses.map((address) => `mv '${address}' '${address}'`)),
  });
  const forks = folderOf({ base, local: forkOf(base, "team-3", "new"), remote: forkOf(base, "team-4", "new") });
  const list = (await bestCli(folder, "list", `-state=${A}`)).time;
  table("At 50,000 instances", "Compared with", "Figure");
  const merge = await timeCommand(forks, "merge", "local", "remote", "--base", "base", "--out", "out");
  row("`statecraft merge`, a tenth changed", `\`state list\`, ${ms(list)}`, against(list, merge));
  row("`statecraft check`", "the same", against(list, await timeCommand(folder, "check", A)));
  const [one, many] = [
    await timeCommand(folder, "migrate", "one.hcl"),
    await timeCommand(folder, "migrate", "many.hcl"),
  ];
  row(
    `${addresses.length} resources in one migration`,
    `one, ${ms(one)}`,
    `${ratio(many, one)} the time (${ms(many)})`,
  );

  const sampled = async (instances: number): Promise<Record<string, number>> => {
    const text = makeState(instances);
    const conflicted = {
      [A]: forkOf(text, "team-3", "mine"),
      "a/errored.tfstate": forkOf(text, "team-3", "theirs"),
      "a/main.tf": "",
    };
    return { ...(await timeActions(twoStates(text)())), ...(await timeConflicts(folderOf(conflicted)())) };
  };
  const [small, large] = [await sampled(SMALL), await sampled(LARGE)];
  row("search of all values, in the window", `\`state list\`, ${ms(list)}`, against(list, large.search ?? 0));
  table("Action, 95th percentile", "1,000 instances", "50,000 instances", "Ratio");
  for (const [action, time] of Object.entries(large))
    row(action, ms(small[action] ?? 0), ms(time), ratio(time, small[action] ?? 0));
}

async function startingUp(): Promise<void> {
  const { ours, empty } = await timeLaunches();
  const roots = Array.from({ length: 300 }, (_, at) => [
    [`root-${at}/main.tf`, ""],
    [`root-${at}/terraform.tfstate`, makeState(200, "mixed", at + 1)],
  ]);
  const { sidebar, search, memory } = await timeManyRoots(folderOf(Object.fromEntries(roots.flat()))());
  table("Starting", "Figure");
  row("launch to the welcome screen", `${ratio(ours, empty)} an empty window's time (${ms(ours)})`);
  row("300 roots of 200 instances: the sidebar", ms(sidebar));
  row("the same: a search of all of them", ms(search));
  row("the same: peak memory", megabytes(memory));
}

// With this set, Node parses every root certificate before it runs any script.
delete process.env.NODE_EXTRA_CA_CERTS;
console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}`);
await openAndMove();
if (isWanted("jobs")) await wholeStateJobs();
if (isWanted("start")) await startingUp();
removeScratch();
