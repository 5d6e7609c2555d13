# A whole cluster on one host: see docs/postgres.md. Only the workspace is published, and only on loopback.
name: citeboard

x-citeboard: &citeboard
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: [{ path: .env, required: false }] # models' keys, and other settings
  environment:
    CITEBOARD_BOARD: postgresql://citeboard@postgres/citeboard
    CITEBOARD_TEMPORAL: temporal:7233
    PGPASSFILE: /run/citeboard/pgpass
  volumes:
    - client-secrets:/run/citeboard:ro
    - home:/home/citeboard # the search models, and the workspace's token
  networks: [inside, outside]
  depends_on:
    postgres: { condition: service_healthy }
    temporal: { condition: service_healthy }

services:
  secrets:
    build: .
    user: root
    entrypoint: [make-secrets, /server, /clients, citeboard]
    network_mode: none
    volumes: [server-secrets:/server, client-secrets:/clients]

  postgres:
    image: pgvector/pgvector:0.8.1-pg18
    restart: unless-stopped
    command: [postgres, -c, max_connections=300]
    shm_size: 256mb
    environment:
      POSTGRES_PASSWORD_FILE: /docker-entrypoint-initdb.d/superuser-password
    volumes:
      - server-secrets:/docker-entrypoint-initdb.d:ro
      - postgres:/var/lib/postgresql
    networks: [inside]
    depends_on:
      secrets: { condition: service_completed_successfully }
    healthcheck: # over TCP, which the server does not answer while it sets itself up
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, citeboard]
      interval: 2s
      retries: 60

  temporal:
    image: temporalio/temporal:1.8.1
    restart: unless-stopped
    command: [server, start-dev, --headless, --ip, 0.0.0.0, --db-filename, /home/temporal/temporal.db]
    volumes: [temporal:/home/temporal]
    networks: [inside]
    healthcheck:
      test: [CMD, temporal, operator, namespace, describe, --namespace, default]
      interval: 2s
      retries: 60

  worker:
    <<: *citeboard
    command: [worker]
    deploy: { replicas: 2 }

  web:
    <<: *citeboard
    command: [serve, --listen, 0.0.0.0, --port, "8737"]
    ports: ["127.0.0.1:8737:8737"]

networks:
  inside: { internal: true }
  outside: {}

volumes: { server-secrets: {}, client-secrets: {}, postgres: {}, temporal: {}, home: {} }
