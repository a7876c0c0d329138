# The lab on CPU alone, with the compact models and no vLLM:
#   docker compose -f docker-compose.yml -f deploy/compose.cpu.yml up
services:
  gateway:
    environment:
      ALMANAC_MODELS: compact
      ALMANAC_MAX_REPLIES: ${ALMANAC_MAX_REPLIES:-4}

  brain:
    image: almanac-brain-cpu
    build:
      args: {EXTRAS: "brain,quantised,transformers", TORCH_BACKEND: cpu}
    environment:
      ALMANAC_MODELS: compact
      ALMANAC_BRAIN_UPSTREAM_URL: ""

  vision:
    image: almanac-vision-cpu
    build:
      args: {EXTRAS: "brain,vision,transformers"}
    environment:
      ALMANAC_MODELS: compact

  asr:
    image: almanac-asr-cpu
    build:
      args: {EXTRAS: "asr,transformers", TORCH_BACKEND: cpu}
    environment:
      ALMANAC_MODELS: compact
    deploy: !reset null

  tts:
    environment:
      ALMANAC_MODELS: compact

  embed:
    image: almanac-embed-cpu
    build:
      args: {EXTRAS: "embed,sentence-transformers"}
    environment:
      ALMANAC_MODELS: compact

  vllm:
    profiles: [gpu]
