// Synthetic format-4 states of about 1.7 kB an instance. The same arguments give the same bytes.
import { withoutKeys } from "../../shared/state/address.ts";

export const SHAPES = ["mixed", "one resource", "80 dependencies", "one line", "20 MB attribute"] as const;
export type Shape = (typeof SHAPES)[number];

const TYPES = [
  "aws_instance",
  "aws_iam_role",
  "aws_route53_record",
  "aws_s3_bucket",
  "aws_security_group",
  "aws_subnet",
];

export function makeState(total: number, shape: Shape = "mixed", firstSeed = 1): string {
  let seed = firstSeed;
  let made = 0;
  const below = (limit: number): number => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * limit);
  };
  const hex = (length: number): string => Array.from({ length }, () => below(16).toString(16)).join("");

  function instance(type: string, key: number | string | undefined, dependencies: string[]): object {
    const id = `${type.slice(4, 7)}-${hex(17)}`;
    const rule = (): object => ({
      cidr_blocks: [`10.${below(256)}.0.0/16`],
      from_port: below(65536),
      protocol: "tcp",
      self: false,
    });
    return {
      index_key: key,
      schema_version: 1,
      attributes: {
        arn: `arn:aws:service:eu-west-1:000000000000:${id}`,
        description:
          shape === "20 MB attribute" && made === 1 && [undefined, 0, "key-0"].includes(key)
            ? hex(1000).repeat(20_000)
            : null,
        id,
        password: hex(24),
        policy: JSON.stringify({ Statement: [{ Action: ["s3:GetObject"], Effect: "Allow", Resource: hex(40) }] }),
        rules: Array.from({ length: 1 + below(5) }, rule),
        tags: { Name: `name-${hex(6)}`, Owner: `team-${below(20)}` },
      },
      sensitive_attributes: [[{ type: "get_attr", value: "password" }]],
      private: btoa('{"schema_version":"1"}'),
      dependencies: dependencies.length > 0 ? dependencies : undefined,
    };
  }

  const resources: object[] = [];
  const names: string[] = [];
  for (let n = 0; made < total; n++) {
    const group = Math.floor(n / 25);
    const module =
      group === 0 ? undefined : group % 3 ? `module.m${group}` : `module.m${group - 1}.module.inner["k${group}"]`;
    const type = TYPES[below(TYPES.length)] as string;
    // The first resource stands alone in every shape, as something to move.
    const keying = n === 0 ? 0 : shape === "one resource" ? 3 : below(4);
    const count = Math.min(total - made, keying < 2 ? 1 : shape === "one resource" ? total : 1 + below(8));
    const picks = Array.from(
      { length: n === 0 ? 0 : shape === "80 dependencies" ? 80 : 1 },
      () => names[below(n)] as string,
    );
    const dependencies = [...new Set(picks)].sort();
    resources.push({
      module,
      mode: "managed",
      type: n === 0 ? "aws_eip" : type,
      name: `r${n}`,
      provider: 'provider["registry.terraform.io/hashicorp/aws"]',
      instances: Array.from({ length: count }, (_, at) =>
        instance(type, keying < 2 ? undefined : keying === 2 ? at : `key-${at}`, dependencies),
      ),
    });
    names.push(n === 0 ? FIRST_RESOURCE : withoutKeys(`${module ? `${module}.` : ""}${type}.r${n}`));
    made += count;
  }

  const lineage = [8, 4, 4, 4, 12].map(hex).join("-");
  const state = {
    version: 4,
    terraform_version: "1.5.7",
    serial: 7,
    lineage,
    outputs: {},
    resources,
    check_results: null,
  };
  return `${JSON.stringify(state, null, shape === "one line" ? 0 : 2)}\n`;
}

export const FIRST_RESOURCE = "aws_eip.r0";
