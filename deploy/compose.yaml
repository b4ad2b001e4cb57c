# A coordinator and its workers on one Docker host: docker compose -f deploy/compose.yaml up -d --scale worker=4
name: phasesweep

x-common: &common
  image: phasesweep:0.1.0
  pull_policy: never
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  coordinator:
    <<: *common
    build: { context: .., dockerfile: deploy/Dockerfile }
    command: [coordinator, --listen, "0.0.0.0:7420", --advertise, coordinator]
    environment:
      PHASESWEEP_STORE: /store
    volumes: ["store:/store"]
    healthcheck:
      test: [CMD, test, -f, /store/worker.access]
      interval: 2s
      retries: 30
    restart: unless-stopped

  # Workers get their own secret, and never see the store or the clients' secret in it.
  share-access:
    <<: *common
    entrypoint: [cp, /store/worker.access, /access/]
    volumes: ["store:/store:ro", "access:/access"]
    network_mode: none
    depends_on:
      coordinator: { condition: service_healthy }

  worker:
    <<: *common
    command: [worker, --access, /access/worker.access]
    cpus: 1
    volumes: ["access:/access:ro"]
    depends_on:
      share-access: { condition: service_completed_successfully }
    restart: unless-stopped

volumes:
  store:
  access:
