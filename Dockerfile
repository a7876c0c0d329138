# One target for each service; docker-compose.yml has the commands. EXTRAS are those of
# pyproject.toml, and FOLDERS hold the packages that an image needs beside the shared ones.
FROM python:3.11.14-slim-bookworm AS base
RUN pip install --no-cache-dir uv==0.13.15 \
    && useradd --uid 1000 --create-home almanac \
    && install --directory --owner almanac --group almanac /state /models /adapters
ENV ALMANAC_HOME=/state HF_HOME=/models PYTHONUNBUFFERED=1
ENV UV_SYSTEM_PYTHON=1 UV_COMPILE_BYTECODE=1 UV_LINK_MODE=copy
WORKDIR /state

# llama.cpp is compiled as it is installed, and Triton compiles its kernels as they are first used.
FROM base AS compiler
RUN apt-get update \
    && apt-get install --yes --no-install-recommends build-essential libsndfile1 \
    && rm -rf /var/lib/apt/lists/*
# An image may run on another CPU than the one that built it.
ENV CMAKE_ARGS=-DGGML_NATIVE=OFF

# It serves the model services' routes, and `almanac doctor` is run in it.
FROM base AS gateway
ARG EXTRAS=gateway,qdrant,redis
ARG FOLDERS="libs/almanac_search services frontend tools"
RUN --mount=target=/src --mount=type=cache,target=/root/.cache/uv sh /src/deploy/install "$EXTRAS" $FOLDERS
USER almanac

FROM base AS brain
ARG EXTRAS=brain
ARG FOLDERS=services/brain
ARG TORCH_BACKEND
RUN --mount=target=/src --mount=type=cache,target=/root/.cache/uv sh /src/deploy/install "$EXTRAS" $FOLDERS
USER almanac

# The wheel of llama.cpp needs OpenMP, which comes with the compiler.
FROM compiler AS vision
ARG EXTRAS=brain,vision,quantised
ARG FOLDERS=services/brain
ARG TORCH_BACKEND=cpu
RUN --mount=target=/src --mount=type=cache,target=/root/.cache/uv sh /src/deploy/install "$EXTRAS" $FOLDERS
USER almanac

FROM compiler AS asr
ARG EXTRAS=asr,nemo,transformers
ARG FOLDERS=services/asr
ARG TORCH_BACKEND
RUN --mount=target=/src --mount=type=cache,target=/root/.cache/uv sh /src/deploy/install "$EXTRAS" $FOLDERS
USER almanac

# It holds piper-tts and eSpeak NG, which are under the GPL: see docs/models.md.
FROM base AS tts
ARG EXTRAS=tts
ARG FOLDERS=services/tts
RUN --mount=target=/src --mount=type=cache,target=/root/.cache/uv sh /src/deploy/install "$EXTRAS" $FOLDERS
USER almanac

# The embedder and the reader always run on the CPU.
FROM compiler AS embed
ARG EXTRAS=embed,llama
ARG FOLDERS=services/embed
ARG TORCH_BACKEND=cpu
RUN --mount=target=/src --mount=type=cache,target=/root/.cache/uv sh /src/deploy/install "$EXTRAS" $FOLDERS
USER almanac

# `almanac index` is run in it too, which needs the tools and the gateway's wiring.
FROM base AS index-builder
ARG EXTRAS=index,qdrant
ARG FOLDERS="libs/almanac_search services/index-builder services/gateway/almanac_gateway tools"
RUN --mount=target=/src --mount=type=cache,target=/root/.cache/uv sh /src/deploy/install "$EXTRAS" $FOLDERS
USER almanac

FROM compiler AS train
ARG EXTRAS=index,brain,transformers
ARG FOLDERS="libs/almanac_search services/brain services/gateway services/index-builder tools"
RUN --mount=target=/src --mount=type=cache,target=/root/.cache/uv sh /src/deploy/install "$EXTRAS" $FOLDERS
USER almanac

FROM base AS apps
ARG EXTRAS=fabella,first-contact,quillwright,prof
ARG FOLDERS=apps
RUN --mount=target=/src --mount=type=cache,target=/root/.cache/uv sh /src/deploy/install "$EXTRAS" $FOLDERS
ENV XDG_DATA_HOME=/state
USER almanac
