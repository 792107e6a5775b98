// The sample project: a network that has outgrown itself, a data root to move things to, an app with a conflict, and a damaged state.
import { codeFiles, madeUp, type SampleObject, type SampleObjects, stateText } from "./build.ts";

const ZONES = ["eu-west-1a", "eu-west-1b", "eu-west-1c"];

const arn = (service: string, name: string): string => `arn:aws:${service}:eu-west-1:111122223333:${name}`;

function ec2(prefix: string, name: string, attributes: Record<string, unknown>, needs?: string[]): SampleObject {
  const id = `${prefix}-0${madeUp(name, 11)}`;
  return {
    attributes: { id, arn: arn("ec2", `${prefix}/${id}`), tags: { Name: name, ManagedBy: "terraform" }, ...attributes },
    needs,
  };
}

const named = (
  service: string,
  name: string,
  attributes: Record<string, unknown> = {},
  needs?: string[],
): SampleObject => ({
  attributes: { id: name, arn: arn(service, name), name, ...attributes },
  needs,
});

const policy = (...actions: string[]): string =>
  JSON.stringify({ Version: "2012-10-17", Statement: [{ Effect: "Allow", Action: actions, Resource: "*" }] });

function network(stage: string, hosts: string[]): SampleObjects {
  const vpc = ec2("vpc", `${stage}-vpc`, { cidr_block: "10.20.0.0/16", enable_dns_hostnames: true });
  const inVpc = ["module.vpc.aws_vpc.this"];
  const subnets = ["private", "public"].flatMap((tier, row) =>
    ZONES.map((zone, column) => {
      const attributes = {
        availability_zone: zone,
        cidr_block: `10.20.${row * 8 + column}.0/24`,
        vpc_id: vpc.attributes.id,
      };
      return [`module.vpc.aws_subnet.${tier}["${zone}"]`, ec2("subnet", `${stage}-${tier}-${zone}`, attributes, inVpc)];
    }),
  );
  const zone = `Z0${madeUp(stage, 10).toUpperCase()}`;
  const records = hosts.map((host, at) => [
    `module.dns.aws_route53_record.service["${host}"]`,
    {
      attributes: {
        id: `${zone}_${host}_A`,
        name: `${host}.${stage}.example.com`,
        records: [`10.20.0.${10 + at}`],
        ttl: 300,
        type: "A",
        zone_id: zone,
      },
      needs: ["module.dns.aws_route53_zone.internal"],
    },
  ]);
  const database = {
    engine: "postgres",
    engine_version: "16.4",
    instance_class: "db.r6g.large",
    multi_az: stage === "prod",
    port: 5432,
  };
  return {
    ...Object.fromEntries([...subnets, ...records]),
    "module.dns.aws_route53_zone.internal": { attributes: { id: zone, name: `${stage}.example.com` }, needs: inVpc },
    "module.vpc.aws_vpc.this": vpc,
    "module.vpc.aws_internet_gateway.this": ec2("igw", `${stage}-igw`, { vpc_id: vpc.attributes.id }, inVpc),
    "module.vpc.aws_nat_gateway.main": {
      ...ec2("nat", `${stage}-nat`, { public_ip: "203.0.113.24" }, ["module.vpc.aws_subnet.public"]),
      tainted: stage === "prod",
    },
    "aws_db_subnet_group.orders": named("rds", `orders-${stage}`, { description: "Private subnets" }, [
      "module.vpc.aws_subnet.private",
    ]),
    "aws_db_instance.orders": {
      ...named("rds", `db-${madeUp(stage, 6).toUpperCase()}`, {
        ...database,
        name: "orders",
        username: "orders",
        password: `sample-${madeUp(stage, 14)}`,
        tags: { Team: "checkout", Tier: "1" },
      }),
      needs: ["aws_db_subnet_group.orders"],
      sensitive: "password",
    },
    "aws_s3_bucket.exports": named("s3", `exports-${stage}`, { force_destroy: false, region: "eu-west-1" }),
    "data.aws_region.current": { attributes: { id: "eu-west-1", description: "Europe (Ireland)", name: "eu-west-1" } },
  };
}

const data: SampleObjects = {
  "module.cache.aws_elasticache_cluster.node[0]": named("elasticache", "carts-001", {
    engine: "redis",
    node_type: "cache.t4g.small",
  }),
  "module.cache.aws_elasticache_cluster.node[1]": named("elasticache", "carts-002", {
    engine: "redis",
    node_type: "cache.t4g.small",
  }),
  "module.orders.aws_kms_key.db": named("kms", `mrk-${madeUp("kms", 10)}`, { enable_key_rotation: true }),
  "module.orders.aws_security_group.db": [
    ec2("sg", "orders-db", {
      ingress: [{ from_port: 5432, to_port: 5432, protocol: "tcp", cidr_blocks: ["10.20.0.0/16"] }],
    }),
    { ...ec2("sg", "orders-db-old", { ingress: [] }), deposed: "5f3a91c2" },
  ],
  "module.warehouse.aws_redshift_cluster.main": named("redshift", "warehouse", {
    node_type: "ra3.large",
    number_of_nodes: 2,
  }),
  "module.warehouse.aws_s3_bucket.staging": named("s3", "warehouse-staging"),
};

const balancer = (idleTimeout: number): SampleObject =>
  named("elasticloadbalancing", "web-public", { idle_timeout: idleTimeout, internal: false });

const worker = (side: string, size: string): SampleObject => ({
  ...ec2("i", `worker-${side}`, {
    ami: "ami-0c1f7a2b9",
    instance_type: size,
    monitoring: true,
    tags: { Name: "worker" },
    user_data: `join ${madeUp(side, 16)}`,
  }),
  sensitive: "user_data",
});

const web: SampleObjects = {
  "aws_lb.public": balancer(60),
  "aws_ecs_cluster.web": named("ecs", "web"),
  "aws_ecs_service.storefront": named("ecs", "storefront", { desired_count: 4 }, [
    "aws_ecs_cluster.web",
    "aws_lb.public",
  ]),
  "aws_cloudwatch_log_group.web": named("logs", "web-logs", { retention_in_days: 30 }),
  "aws_iam_role.task": named("iam", "web-task", { policy: policy("s3:GetObject") }),
};

export function sampleFiles(): Record<string, string> {
  const networkState = (stage: string, serial: number, hosts: string[]): string => {
    const objects = network(stage, hosts);
    const attribute = (address: string, name: string): string =>
      String((objects[address] as SampleObject).attributes[name]);
    return stateText(stage, serial, objects, {
      orders_password: attribute("aws_db_instance.orders", "password"),
      vpc_id: attribute("module.vpc.aws_vpc.this", "id"),
    });
  };
  const retired = { "aws_eip.old": ec2("eipalloc", "old-eip", { public_ip: "203.0.113.7" }) };
  const current = {
    ...web,
    "aws_lb.public": balancer(120),
    "aws_instance.worker": worker("remote", "m7g.xlarge"),
    "aws_iam_role.ci": named("iam", "web-ci", { policy: policy("ecs:UpdateService") }),
  };
  const olderTools = {
    "aws_ecr_repository.images": named("ecr", "images"),
    "aws_s3_bucket.artifacts": named("s3", "tools-artifacts"),
    "aws_sns_topic.alerts": named("sns", "alerts"),
  };
  const tools = { ...olderTools, "aws_iam_role.deploy": named("iam", "deploy", { policy: policy("ecr:PutImage") }) };
  const queue = named("sqs", "jobs", { visibility_timeout_seconds: 120 });
  return {
    ...codeFiles("network", "The network, and a database that belongs in the data root.", network("prod", ["api"])),
    "network/.terraform/environment": "prod",
    "network/terraform.tfstate.d/prod/terraform.tfstate": networkState("prod", 412, [
      "admin",
      "api",
      "auth",
      "cart",
      "images",
      "metrics",
      "orders",
      "search",
    ]),
    "network/terraform.tfstate.d/staging/terraform.tfstate": networkState("staging", 97, ["api", "cart", "orders"]),
    ...codeFiles("platform/data", "Caches and databases.", data),
    "platform/data/terraform.tfstate": stateText("data", 58, data, { cache_endpoint: "carts.cache.example.com:6379" }),
    ...codeFiles("platform/web", "The storefront. One run failed to save its state while another went through.", {
      ...current,
      "aws_sqs_queue.jobs": queue,
    }),
    ...codeFiles("tools", "Shared tooling. A full disk cut its state short.", tools),
    "tools/terraform.tfstate.backup": stateText("tools", 11, olderTools),
    "tools/terraform.tfstate": stateText("tools", 12, tools).replace(/(?<="id": "tools-artifacts).*/s, ""),
    "platform/web/terraform.tfstate.backup": stateText("web", 40, { ...web, ...retired }),
    "platform/web/terraform.tfstate": stateText("web", 41, current),
    "platform/web/errored.tfstate": stateText(
      "web",
      41,
      {
        ...web,
        ...retired,
        "aws_lb.public": balancer(90),
        "aws_instance.worker": worker("local", "m7g.large"),
        "aws_sqs_queue.jobs": queue,
      },
      { queue_arn: String(queue.attributes.arn) },
    ),
  };
}
