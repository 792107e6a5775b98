// Why an import block may not bring an object over as it is.
import { childOf, type JsonNode, leavesOf, unwrapDynamic } from "../json/tree.ts";
import type { StateObject } from "../state/content.ts";
import { instanceTree } from "../state/instance.ts";

/** Types that are imported by their `id`. Many others want a name, or several values joined. */
const IMPORTED_BY_ID =
  /^(terraform_data|random_uuid|aws_(instance|vpc|subnet|security_group|route_table|internet_gateway|nat_gateway|eip|ebs_volume|s3_bucket|iam_(role|user|group|policy)|kms_key|lb|lb_target_group|sqs_queue|sns_topic|route53_zone|dynamodb_table|cloudwatch_log_group|ecr_repository))$/;

const NEVER_IMPORTED = /^(null_resource|random_(pet|shuffle)|local_(sensitive_)?file|tls_\w+)$/;

/** These live only in the state, so an import leaves them empty, and the code then differs from it. */
const REPLACING = /^(keepers|triggers(_replace)?|\w+_triggers)$/;

const isSet = (node: JsonNode): boolean => leavesOf(unwrapDynamic(node)).some(({ kind }) => kind !== "null");

/** For an object that leaves another state. `id` is its own, unless that is absent or secret. */
export function importDoubts({ resource: { type }, instance }: StateObject, id: string | undefined): string[] {
  if (NEVER_IMPORTED.test(type)) return ["this type cannot be imported, so move it with Apply or the script"];
  const lost = (childOf(instanceTree(instance), "attributes")?.children ?? [])
    .filter((node) => REPLACING.test(node.name) && isSet(node))
    .map(({ name }) => name);
  return [
    ...(id ? [] : ["its ID is absent or secret"]),
    ...(id && !IMPORTED_BY_ID.test(type) ? ["this may not be the import ID"] : []),
    ...(lost.length > 0 ? [`an import loses its ${lost.join(" and ")}, so the run may replace it`] : []),
  ];
}
