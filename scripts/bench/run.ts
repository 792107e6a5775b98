// Measures Statecraft beside the quicker of terraform and tofu. Arguments, if any, pick the cases by name.
import { availableParallelism, cpus } from "node:os";
import { CLIS, runCli, statecraft } from "../../e2e/support/clis.ts";
import { removeScratch, scratch } from "../../e2e/support/scratch.ts";
import { formatCount } from "../../shared/words.ts";
import { FIRST_RESOURCE, makeState, SHAPES, type Shape } from "./make-state.ts";
import { median, repeat, timed } from "./time.ts";
import { type Job, timeActions, timeJob } from "./window.ts";

const CASES: [number, Shape][] = [
  [1000, "mixed"],
  [10_000, "mixed"],
  ...SHAPES.map((shape): [number, Shape] => [50_000, shape]),
];
const wanted = process.argv.slice(2);
const isWanted = (name: string): boolean => wanted.length === 0 || wanted.includes(name);

const row = (cells: readonly string[]): void => console.log(`| ${cells.join(" | ")} |`);
const table = (headings: readonly string[]): void =>
  console.log(`\n| ${headings.join(" | ")} |\n|${"---|".repeat(headings.length)}`);
const ms = (time: number): string => `${formatCount(Math.round(time))} ms`;
const against = (theirs: number, ours: number): string => `${(theirs / ours).toFixed(1)}x (${ms(ours)})`;

function folderMaker(instances: number, shape: Shape): () => string {
  const files = {
    "a.tfstate": makeState(instances, shape),
    "b.tfstate": makeState(20, "mixed", 2).replace("aws_eip", "aws_vpc"),
  };
  return () => {
    removeScratch();
    return scratch(files);
  };
}

async function quickestCli(folder: () => string, ...args: string[]): Promise<number> {
  const times: number[] = [];
  for (const cli of CLIS) {
    const cwd = folder();
    times.push(await timed(() => runCli(cli, cwd, "state", ...args)));
  }
  return Math.min(...times);
}

async function timeCommand(cwd: string, ...args: string[]): Promise<number> {
  const run = async (): Promise<void> => {
    const { failed, stderr } = await statecraft(scratch(), cwd, ...args);
    if (failed) throw new Error(stderr);
  };
  return median(await repeat(() => timed(run)));
}

console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}`);
table([
  "State",
  "`state list`",
  "`statecraft list`",
  "Open in the window",
  "`state mv`",
  "Review",
  "Apply, to flushed",
  "Apply, to done",
]);
for (const [instances, shape] of CASES.filter(([instances, shape]) => isWanted(`${instances} ${shape}`))) {
  const folder = folderMaker(instances, shape);
  const list = median(await repeat(() => quickestCli(folder, "list", "-state=a.tfstate")));
  const move = await quickestCli(
    folder,
    "mv",
    "-state=a.tfstate",
    "-state-out=b.tfstate",
    FIRST_RESOURCE,
    FIRST_RESOURCE,
  );
  const ourList = await timeCommand(folder(), "list", "a.tfstate");
  const jobs = await repeat(() => timeJob(folder()));
  const ours = (name: keyof Job): number => median(jobs.map((job) => job[name]));
  const name = `${formatCount(instances)}, ${shape}`;
  row([
    name,
    ms(list),
    against(list, ourList),
    against(list, ours("open")),
    ms(move),
    ms(ours("review")),
    against(move, ours("flushed")),
    against(move, ours("applied")),
  ]);
}

if (isWanted("actions")) {
  const small = await timeActions(folderMaker(1000, "mixed")());
  const large = await timeActions(folderMaker(50_000, "mixed")());
  table(["Action, 95th percentile", "1,000 instances", "50,000 instances", "Ratio"]);
  for (const [action, time] of Object.entries(large))
    row([action, ms(small[action] ?? 0), ms(time), `${(time / (small[action] ?? 0)).toFixed(1)}x`]);
}

if (isWanted("merge")) {
  const base = makeState(50_000);
  const fork = (team: string): string =>
    base.replaceAll(`"${team}"`, '"new-team"').replace('"serial": 7', '"serial": 8');
  const folder = scratch({ base, local: fork("team-3"), remote: fork("team-4") });
  const list = median(await repeat(() => quickestCli(() => folder, "list", "-state=base")));
  table(["Three-way merge of 50,000, a tenth changed", "`state list`", "`statecraft merge`"]);
  let run = 0;
  const merge = median(
    await repeat(() =>
      timed(() => statecraft(scratch(), folder, "merge", "local", "remote", "--base", "base", "--out", `out${run++}`)),
    ),
  );
  row(["whole process", ms(list), against(list, merge)]);
}
removeScratch();
