import { fail, toFailure } from "../../../shared/failure.ts";
import { ownLockInfo, parseLockInfo } from "../stores/lock-info.ts";
import { type Answer, basicAuthorization, expectSuccess, httpClient } from "./request.ts";
import { type Access, isOn, type Service, settingOf } from "./service.ts";

const NAME = "The http backend";

export async function httpService(access: Access): Promise<Service> {
  const setting = (name: string): string => settingOf(access)(name, `TF_HTTP_${name.toUpperCase()}`);
  const http = await httpClient(access.env, {
    ca: setting("client_ca_certificate_pem") || undefined,
    cert: setting("client_certificate_pem") || undefined,
    key: setting("client_private_key_pem") || undefined,
    rejectUnauthorized: !isOn(access.config.skip_cert_verification),
  });
  const ask = (address: string, method: string, body?: string, signal?: AbortSignal): Promise<Answer> => {
    const url = new URL(setting(address));
    const username = setting("username") || decodeURIComponent(url.username);
    const password = setting("password") || decodeURIComponent(url.password);
    const headers = {
      ...(access.config.headers as object),
      ...(username && { authorization: basicAuthorization(`${username}:${password}`) }),
      ...(body && { "content-type": "application/json" }),
    };
    return http(url, { method, headers, body, signal });
  };
  const unlock = async (info: string): Promise<void> =>
    void expectSuccess(await ask("unlock_address", setting("unlock_method") || "UNLOCK", info), NAME);

  const locking: Service = {
    async probe() {
      const info = ownLockInfo("");
      const answer = await ask("lock_address", setting("lock_method") || "LOCK", info);
      if (answer.status === 409 || answer.status === 423) return parseLockInfo(answer.body.toString());
      expectSuccess(answer, NAME);
      await unlock(info).catch((error) =>
        fail(
          "interrupted",
          `The state was free, but the lock ${parseLockInfo(info).id} that Statecraft took to find that out could not be released. ${toFailure(error).message}`,
        ),
      );
      return undefined;
    },
    // Terraform's force-unlock sends no ID, so the server would release whichever lock it has by then.
    release: (_, { id }) => unlock(JSON.stringify({ ID: id })),
  };
  return {
    async stored(_, signal) {
      const answer = await ask("address", "GET", undefined, signal);
      return answer.status === 404 ? undefined : { bytes: expectSuccess(answer, NAME) };
    },
    ...(setting("lock_address") && setting("unlock_address") && locking),
  };
}
