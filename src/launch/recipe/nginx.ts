import type { Process } from "../../model/launch.ts";
import type { Recipe } from "../../upstream/recipe/schema.ts";
import { PUBLIC_PORT } from "../placement.ts";
import { type LaunchPart, ownImage, type RecipeJob } from "./job.ts";

export const PORT_BEHIND_NGINX = 8180;
const IMAGE = "nginx:1.27.4";
const OPEN_FILES = 1_048_576;

export function buildNginx(job: RecipeJob, frontends: number, placement: string): LaunchPart {
  const { frontend } = job.recipe;
  const nginx: Process = {
    kind: "nginx",
    count: 1,
    image: IMAGE,
    ...ownImage(job, frontend.nginx_container),
    placement,
    ...(frontend.nginx_raise_ulimit && { preamble: [`ulimit -n ${OPEN_FILES}`] }),
    cmd: "nginx",
    // Without a prefix, nginx looks for a relative file in its own folder.
    args: [
      ["-p", "."],
      ["-c", "nginx.conf"],
      ["-g", "daemon off;"],
    ],
    env: {},
    removed: [],
  };
  return {
    processes: [nginx],
    files: [{ name: "nginx.conf", content: `${config(frontend, frontends).join("\n")}\n` }],
  };
}

function config(frontend: Recipe["frontend"], frontends: number): string[] {
  const idle = `keepalive_timeout ${frontend.nginx_keepalive_timeout};`;
  const header = `$http_${frontend.nginx_session_affinity_header.toLowerCase().replaceAll("-", "_")}`;
  const affinity = (lines: string[]): string[] => (frontend.nginx_session_affinity ? lines : []);
  const servers = Array.from({ length: frontends }, (_, index) => `server $FRONTEND_${index}_IP:${PORT_BEHIND_NGINX};`);
  return [
    "worker_processes auto;",
    ...(frontend.nginx_raise_ulimit ? [`worker_rlimit_nofile ${OPEN_FILES};`] : []),
    ...block("events", ["worker_connections 65535;", "multi_accept on;"]),
    ...block("http", [
      "client_max_body_size 45m;",
      "access_log off;",
      idle,
      ...affinity(block(`map ${header} $session`, [`default ${header};`, '"" $request_id;'])),
      ...block("upstream frontends", [...affinity(["hash $session consistent;"]), ...servers, "keepalive 512;", idle]),
      ...block("server", [
        `listen ${PUBLIC_PORT};`,
        ...block("location /", [
          "proxy_pass http://frontends;",
          "proxy_buffering off;",
          "proxy_read_timeout 24h;",
          "proxy_send_timeout 24h;",
          "proxy_http_version 1.1;",
          'proxy_set_header Connection "";',
        ]),
      ]),
    ]),
  ];
}

function block(head: string, lines: string[]): string[] {
  return [`${head} {`, ...lines.map((line) => `  ${line}`), "}"];
}
