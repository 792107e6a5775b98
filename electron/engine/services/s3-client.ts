// An S3 client with the identity that the s3 backend would assume.
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { S3Client, type S3ClientConfig } from "@aws-sdk/client-s3";
import { fromIni, fromTemporaryCredentials, fromTokenFile } from "@aws-sdk/credential-providers";
import type { BackendConfig } from "../project/backend.ts";
import { trustedAuthorities } from "./request.ts";
import { type Access, isOn, nested, settingOf } from "./service.ts";

type Credentials = Parameters<typeof fromTemporaryCredentials>[0]["masterCredentials"];

/** The SDK's own chain would read our environment instead of the root's, and end at the instance metadata address. */
function sourceCredentials(access: Access, clientConfig: { region: string; endpoint?: string }): Credentials {
  const { config, env } = access;
  const setting = settingOf(access);
  const keys = (accessKeyId = "", secretAccessKey = "", sessionToken = ""): Credentials => ({
    accessKeyId,
    secretAccessKey,
    sessionToken: sessionToken || undefined,
  });
  if (config.access_key) return keys(setting("access_key"), setting("secret_key"), setting("token"));
  if (!config.profile && env.AWS_ACCESS_KEY_ID)
    return keys(env.AWS_ACCESS_KEY_ID, env.AWS_SECRET_ACCESS_KEY, env.AWS_SESSION_TOKEN);
  if (!config.profile && env.AWS_WEB_IDENTITY_TOKEN_FILE)
    return fromTokenFile({
      webIdentityTokenFile: env.AWS_WEB_IDENTITY_TOKEN_FILE,
      roleArn: env.AWS_ROLE_ARN,
      clientConfig,
    });
  const firstOf = (name: string): string | undefined => (config[name] as string[] | undefined)?.[0];
  return fromIni({
    profile: setting("profile", "AWS_PROFILE") || "default",
    filepath:
      firstOf("shared_credentials_files") ??
      (setting("shared_credentials_file", "AWS_SHARED_CREDENTIALS_FILE") || undefined),
    configFilepath: firstOf("shared_config_files") ?? env.AWS_CONFIG_FILE,
    ignoreCache: true,
    clientConfig,
  });
}

export async function s3Client(access: Access): Promise<S3Client> {
  const { config, env, folder } = access;
  const setting = settingOf(access);
  const region = setting("region", "AWS_REGION", "AWS_DEFAULT_REGION") || "us-east-1";
  const endpointOf = (service: string, olderName: string): string | undefined => {
    const name = service.toUpperCase();
    const given =
      String(nested(config, "endpoints")[service] ?? "") ||
      setting(olderName, `AWS_ENDPOINT_URL_${name}`, `AWS_${name}_ENDPOINT`, "AWS_ENDPOINT_URL");
    return given ? given.replace(/^(?!\w+:\/\/)/, "https://") : undefined;
  };
  const clientConfig = { region, endpoint: endpointOf("sts", "sts_endpoint") };

  // Terraform takes one role or a chain of them; before 1.6 the role's settings stood at the top.
  const roles = [config.assume_role ?? config].flat() as BackendConfig[];
  const credentials = roles
    .filter(({ role_arn }) => role_arn)
    .reduce(
      (masterCredentials: Credentials, role) =>
        fromTemporaryCredentials({
          masterCredentials,
          clientConfig,
          params: {
            RoleArn: String(role.role_arn),
            RoleSessionName: String(role.session_name ?? "statecraft"),
            ExternalId: role.external_id ? String(role.external_id) : undefined,
          },
        }),
      sourceCredentials(access, clientConfig),
    );
  const bundle = setting("custom_ca_bundle", "AWS_CA_BUNDLE");
  const ca = bundle ? await readFile(resolve(folder, bundle), "utf8") : await trustedAuthorities(env);
  const options: S3ClientConfig = {
    region,
    credentials,
    endpoint: endpointOf("s3", "endpoint"),
    forcePathStyle: isOn(config.use_path_style ?? config.force_path_style),
    defaultsMode: "standard",
    maxAttempts: 2,
    requestHandler: {
      connectionTimeout: 5000,
      socketTimeout: 5000,
      httpsAgent: { ca, rejectUnauthorized: !isOn(config.insecure) },
    },
  };
  return new S3Client(options);
}
