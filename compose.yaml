# Nunchi and PostgreSQL, for nginx on the host. The variables are in .env: see docs/deploying.md.
services:
  web:
    build: .
    init: true
    restart: unless-stopped
    # Time for the calls in flight to be stored.
    stop_grace_period: 30s
    # Also passes on the providers' keys.
    env_file: .env
    environment:
      NUNCHI_URL: ${NUNCHI_URL:?Set NUNCHI_URL in .env to the address that people use}
      DATABASE_URL: postgres://nunchi@database/nunchi
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - home:/data
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    # Its log would otherwise quote the statement and the row of each error.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: nunchi
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=nunchi]
      interval: 5s
      retries: 20

volumes:
  home:
  database:
