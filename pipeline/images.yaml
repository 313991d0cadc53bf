# The registries that may be asked about an image. Image names come from pull requests, so no other host is contacted.
#
#   url:    where requests go; give a mirror's address to use the mirror
#   hosts:  the other hosts that it may send us to, over HTTPS, for a token or a blob (`*` is any text)
registries:
  docker.io:
    url: https://registry-1.docker.io
    hosts: [auth.docker.io, production.cloudflare.docker.com, production.cloudfront.docker.com]
  ghcr.io:
    url: https://ghcr.io
    hosts: [pkg-containers.githubusercontent.com]
  nvcr.io:
    url: https://nvcr.io
    hosts: [layers.nvcr.io]
  quay.io:
    url: https://quay.io
    hosts: ["cdn*.quay.io"]

# Where each engine declares its flags. Those of an engine that is not listed cannot be checked.
#
#   source:         serves SOURCE/COMMIT/FILE; give a mirror's address to use the mirror
#   label:          the image label that holds the engine's commit
#   releaseImages:  repositories in which a tag such as v1.2.3-cu130 is that release of the engine
#   files:          read wherever they exist at the commit
#   imports:        a package whose modules are read too when those files import them, and its folder
#   flagClasses:    classes in which every field is a flag
#   flexible:       the parser reads _ as -, and --flag.key as --flag, and gives every boolean a --no- form
#   expects:        flags of every version; without them the source has moved, and nothing is concluded
#   branch:         flags that this branch lacks are listed
#   parser:         Python that leaves the engine's argument parser in `parser`, for `check --parse-in-image`
#   programs:       routers and frontends, by the word that starts them. Each has files, imports and expects, and:
#     repository:   its OWNER/NAME at the host of `source`, if it is not the engine's
#     syntax:       clap for Rust; strings for Python, where every string that looks like a flag counts
#     package:      a launch that installs release X of it is compared with the tag vX; a source build, with its commit
#     forwardsWith: with this flag it hands those that it does not know to the engine, so none is a finding
#     branch:       what any other launch is compared with
engines:
  sglang:
    source: https://raw.githubusercontent.com/sgl-project/sglang
    label: ai.sglang.build.commit
    releaseImages: [docker.io/lmsysorg/sglang]
    files: [python/sglang/srt/server_args.py]
    imports: { sglang.srt.arg_groups.fields: python/sglang/srt/arg_groups/fields }
    expects: [--model-path, --port, --tp-size, --mem-fraction-static]
    parser: |
      import argparse
      from sglang.srt.server_args import ServerArgs
      parser = argparse.ArgumentParser()
      ServerArgs.add_cli_args(parser)
    programs:
      sglang_router.launch_router:
        syntax: strings
        files: [sgl-model-gateway/bindings/python/src/sglang_router/router_args.py]
        expects: [--worker-urls, --policy]
        branch: main
      sgl-router:
        syntax: clap
        files: [experimental/sgl-router/src/config/cli.rs]
        expects: [--worker-urls, --model-id, --no-tokenizer, --policy, --port, --request-timeout-secs]
        branch: main
      dynamo.frontend: &dynamo-frontend
        repository: ai-dynamo/dynamo
        syntax: strings
        files: [components/src/dynamo/frontend/frontend_args.py]
        imports: { dynamo.common.configuration.groups: components/src/dynamo/common/configuration/groups }
        expects: [--http-port, --router-mode]
        package: ai-dynamo
        forwardsWith: --dyn-chat-processor
        branch: main
  vllm:
    source: https://raw.githubusercontent.com/vllm-project/vllm
    label: ai.vllm.build.commit
    releaseImages: [docker.io/vllm/*]
    files:
      - vllm/engine/arg_utils.py
      - vllm/entrypoints/openai/cli_args.py
      - vllm/entrypoints/launchers/cli_args.py
      - vllm/entrypoints/cli/serve.py
    flagClasses: ["*FrontendArgs"]
    flexible: true
    expects: [--tensor-parallel-size, --port]
    branch: main
    parser: |
      try:
          from vllm.entrypoints.launchers.cli_args import make_arg_parser
      except ImportError:
          from vllm.entrypoints.openai.cli_args import make_arg_parser
      from vllm.utils.argparse_utils import FlexibleArgumentParser
      parser = make_arg_parser(FlexibleArgumentParser())
    programs:
      dynamo.frontend: *dynamo-frontend

# Programs that wrap an engine, and the flags that they take for themselves. These are not checked.
wrappers:
  dynamo.*:
    - --dyn-*
    - --active-*-threshold*
    - --connector
    - --custom-jinja-template
    - --disaggregation-mode
    - --discovery-backend
    - --dump-config-to
    - --enable-local-indexer
    - --endpoint
    - --endpoint-types
    - --event-plane
    - --is-*-worker
    - --migration-limit
    - --namespace
    - --request-plane
    - --router-*
    - --store-kv
    - --use-*-tokenizer

# For the comparison with a real run.
realRun:
  # Set anew for every job, so they may differ, or be on one side only.
  placement:
    - --host
    - --port
    - "--*-port"
    - "--*-addr"
    - "--*-address"
    - --node-rank
    - --data-parallel-rank
    - --data-parallel-start-rank
    - "*.endpoint"
    - "*_PORT"
    - "*_HOST"
    - "*_HOSTNAME"
    - "*_VISIBLE_DEVICES"
    - ETCD_ENDPOINTS
    - NATS_SERVER
  # Reach the worker from its host, its image or the harness, and do not change what it serves.
  inherited:
    - CUDA_HOME
    - CUDA_PATH
    - "*_VERSION"
    - "*_BUILD_*"
    - "*_IMAGE_TAG"
    - HF_*
    - NVIDIA_*
    - OMPI_*
    - TORCH_CUDA_ARCH_LIST
    - VLLM_ENGINE_READY_TIMEOUT_S
    - VLLM_USAGE_SOURCE
  # Without a launcher log, flags are compared with the arguments that the engine printed. It changes these first.
  adjusted:
    - --chunked-prefill-size
    - --ep-size
    - --ep
    - --expert-parallel-size
    - --hicache-io-backend
    - --hicache-mem-layout
    - --mem-fraction-static
    - --page-size
    - --schedule-conservativeness
    - --speculative-algorithm
    - --speculative-num-draft-tokens
    - --tool-call-parser
    - --reasoning-parser
  # Flags that the engine prints under another name.
  printedAs:
    --tp: --tp-size
    --tensor-parallel-size: --tp-size
    --dp: --dp-size
    --data-parallel-size: --dp-size
    --pipeline-parallel-size: --pp-size
