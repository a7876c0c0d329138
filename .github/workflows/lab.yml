name: Lab on CPU

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  compose:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      COMPOSE_FILE: docker-compose.yml:deploy/compose.cpu.yml
      # The starter field is enough here, so nothing is crawled.
      ALMANAC_INDEX_SOURCES: ""
    steps:
      - uses: actions/checkout@v4

      - name: Build the images and start the lab
        run: docker compose up --build --wait --wait-timeout 2400

      - name: Check the models, stores and fields
        run: docker compose exec -T gateway almanac doctor

      - name: Hold a turn and transcribe a voice note
        run: docker compose exec -T gateway almanac doctor --url http://127.0.0.1:8000

      - name: Load an organiser's file, and ask the published port about it
        run: |
          printf 'title,description\nHive Ear,Hears from the buzz of a beehive that it will swarm.\n' > projects.csv
          docker compose run --rm -v "$PWD/projects.csv:/projects.csv:ro" index-builder almanac index /projects.csv --field my-event
          curl --fail --silent 'http://127.0.0.1:7860/api/search?field=my-event&q=bees' | grep 'Hive Ear'

      - name: Show the logs
        if: failure()
        run: docker compose logs --no-color --tail 200
