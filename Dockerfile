# One target for each service. EXTRAS are those of pyproject.toml; docker-compose.yml has the commands.
FROM python:3.11.14-slim-bookworm AS base
RUN pip install --no-cache-dir uv==0.13.15 \
    && useradd --uid 1000 --create-home almanac \
    && install --directory --owner almanac --group almanac /state /models /adapters
COPY --chmod=755 deploy/install-extras /usr/local/bin/
ENV ALMANAC_HOME=/state HF_HOME=/models PYTHONUNBUFFERED=1
WORKDIR /state

# llama.cpp is compiled as it is installed, and Triton compiles its kernels as they are first used.
FROM base AS compiler
RUN apt-get update \
    && apt-get install --yes --no-install-recommends build-essential libsndfile1 \
    && rm -rf /var/lib/apt/lists/*

FROM base AS gateway
ARG EXTRAS=gateway,qdrant,redis
RUN --mount=target=/src --mount=type=cache,target=/root/.cache/uv install-extras "$EXTRAS"
USER almanac

FROM base AS brain
ARG EXTRAS=brain
ARG TORCH_BACKEND
RUN --mount=target=/src --mount=type=cache,target=/root/.cache/uv install-extras "$EXTRAS"
USER almanac

FROM compiler AS asr
ARG EXTRAS=asr,nemo,transformers
ARG TORCH_BACKEND
RUN --mount=target=/src --mount=type=cache,target=/root/.cache/uv install-extras "$EXTRAS"
USER almanac

# The embedder always runs on the CPU.
FROM compiler AS embed
ARG EXTRAS=llama
ARG TORCH_BACKEND=cpu
RUN --mount=target=/src --mount=type=cache,target=/root/.cache/uv install-extras "$EXTRAS"
USER almanac

FROM base AS index-builder
ARG EXTRAS=index,qdrant
RUN --mount=target=/src --mount=type=cache,target=/root/.cache/uv install-extras "$EXTRAS"
USER almanac

FROM compiler AS train
ARG EXTRAS=index,brain,transformers
RUN --mount=target=/src --mount=type=cache,target=/root/.cache/uv install-extras "$EXTRAS"
USER almanac
