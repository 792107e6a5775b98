import { shellWord } from "../../../shared/quoting.ts";
import { locationOf, s3KeyOf } from "../project/location.ts";
import type { Root } from "../project/root.ts";

/** The CLI can neither pull nor push over a state that it cannot parse, so that has to go around it. */
export function stepsForDamagedRemote(root: Root, workspace: string): string {
  const { backend } = root;
  const { bucket, dynamodb_table: table } = backend.config;
  const object = `${bucket}/${s3KeyOf(backend.config, workspace)}`;
  const address = shellWord(backend.type === "s3" ? `s3://${object}` : locationOf(root).text);
  const commands = new Map([
    ["s3", [`aws s3 cp ${address} damaged.tfstate`, `aws s3 cp damaged.tfstate ${address}`]],
    [
      "http",
      [
        `curl --fail --user USER ${address} -o damaged.tfstate`,
        `curl --fail --user USER --data-binary @damaged.tfstate ${address}`,
      ],
    ],
  ]);
  const [download, upload] = commands.get(backend.type) ?? [
    "download it with the service's own tool",
    "upload it with the same tool",
  ];
  const digest = table
    ? `\n4. aws dynamodb delete-item --table-name ${shellWord(String(table))} --key ${shellWord(JSON.stringify({ LockID: { S: `${object}-md5` } }))}`
    : "";
  return `The stored state is damaged, and the CLI cannot read or replace it. With no run under way:\n1. ${download}\n2. Open that file here, and apply its repair. The damaged bytes are kept beside it.\n3. ${upload}${digest}`;
}
