import { GetObjectCommand, ListObjectVersionsCommand, NoSuchKey } from "@aws-sdk/client-s3";
import { fail } from "../../../shared/failure.ts";
import { decode } from "../../../shared/json/text.ts";
import { s3KeyOf } from "../project/location.ts";
import { parseLockInfo } from "../stores/lock-info.ts";
import { VERSIONS_PER_PAGE } from "../stores/store.ts";
import { s3Client } from "./s3-client.ts";
import { type Access, isOn, type Service, type Stored, settingOf } from "./service.ts";

/** What S3 calls the one version in a bucket that keeps none. */
const UNVERSIONED = "null";

export async function s3Service(access: Access): Promise<Service> {
  const { config } = access;
  const client = await s3Client(access);
  const Bucket = String(config.bucket);
  const customerKey = settingOf(access)("sse_customer_key", "AWS_SSE_CUSTOMER_KEY");

  async function get(Key: string, VersionId?: string, abortSignal?: AbortSignal): Promise<Stored | undefined> {
    const decryption = customerKey && { SSECustomerAlgorithm: "AES256", SSECustomerKey: customerKey };
    try {
      const object = await client.send(new GetObjectCommand({ Bucket, Key, VersionId, ...decryption }), {
        abortSignal,
      });
      return object.Body && { bytes: await object.Body.transformToByteArray(), versionId: object.VersionId };
    } catch (error) {
      if (error instanceof NoSuchKey) return undefined;
      throw error;
    }
  }

  const peek: Service["peek"] = async (workspace) => {
    const lock = await get(`${s3KeyOf(config, workspace)}.tflock`);
    return lock && parseLockInfo(decode(lock.bytes));
  };

  return {
    stored: (workspace, signal) => get(s3KeyOf(config, workspace), undefined, signal),

    // With a DynamoDB table, a colleague's older CLI may hold only that lock.
    peek: isOn(config.use_lockfile) && !config.dynamodb_table ? peek : undefined,

    async versions(workspace, cursor) {
      const key = s3KeyOf(config, workspace);
      const page = await client.send(
        new ListObjectVersionsCommand({
          Bucket,
          Prefix: key,
          MaxKeys: VERSIONS_PER_PAGE,
          ...JSON.parse(cursor ?? "{}"),
        }),
      );
      // The prefix also matches every past lock file. Those sort after the state itself.
      const own = (page.Versions ?? []).filter(
        ({ Key, VersionId, IsLatest }) => Key === key && !(IsLatest && VersionId === UNVERSIONED),
      );
      const hasMore =
        page.IsTruncated && [...(page.Versions ?? []), ...(page.DeleteMarkers ?? [])].every(({ Key }) => Key === key);
      return {
        versions: own.map(({ VersionId = "", LastModified }) => ({
          id: VersionId,
          time: Number(LastModified),
          title: "Stored in the bucket",
          source: "S3 version",
        })),
        next: hasMore
          ? JSON.stringify({ KeyMarker: page.NextKeyMarker, VersionIdMarker: page.NextVersionIdMarker })
          : undefined,
      };
    },

    version: async (workspace, id) =>
      (await get(s3KeyOf(config, workspace), id))?.bytes ?? fail("not-found", "The bucket no longer has that version."),
  };
}
