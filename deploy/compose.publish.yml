# Publishes the model services for teams that call them directly. Each then asks for a key:
#   docker compose -f docker-compose.yml -f deploy/compose.publish.yml up
x-keys: &keys
  ALMANAC_API_KEYS: ${ALMANAC_API_KEYS:?Set ALMANAC_API_KEYS in .env before publishing the services}
  ALMANAC_ORGANISER_KEYS: ${ALMANAC_ORGANISER_KEYS:-}

services:
  brain:
    environment: *keys
    ports: ["8001:8000"]

  embed:
    environment: *keys
    ports: ["8002:8000"]

  asr:
    environment: *keys
    ports: ["8003:8000"]

  tts:
    environment: *keys
    ports: ["8004:8000"]
