# Zählwerk beside Paperless-ngx and Node-RED. install.md explains it.

services:
  zaehlwerk:
    image: zaehlwerk
    pull_policy: never # it is loaded from its archive
    restart: unless-stopped
    ports:
      - "8420:8420"
    environment:
      TZ: ${TZ:-Europe/Berlin}
      ZAEHLWERK_URL: ${ZAEHLWERK_URL:-}
    volumes:
      - zaehlwerk:/data
      # A folder whose files Zählwerk should count. With rslave, the container also
      # sees a share or disk that is mounted there after it has started.
      # - /srv/scans:/scans:ro,rslave
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  node-red:
    image: nodered/node-red:latest
    restart: unless-stopped
    ports:
      - "1880:1880"
    environment:
      TZ: ${TZ:-Europe/Berlin}
    volumes:
      - node-red:/data

  paperless:
    image: paperlessngx/paperless-ngx:latest
    restart: unless-stopped
    depends_on: [broker]
    ports:
      - "8000:8000"
    environment:
      PAPERLESS_REDIS: redis://broker:6379
      PAPERLESS_DBENGINE: sqlite
      PAPERLESS_SECRET_KEY: ${PAPERLESS_SECRET_KEY:?put a long random text into .env}
      PAPERLESS_TIME_ZONE: ${TZ:-Europe/Berlin}
      PAPERLESS_OCR_LANGUAGE: deu
    volumes:
      - paperless-data:/usr/src/paperless/data
      - paperless-media:/usr/src/paperless/media
      - ./consume:/usr/src/paperless/consume

  broker:
    image: valkey/valkey:9-alpine
    restart: unless-stopped
    volumes:
      - broker:/data

volumes:
  zaehlwerk:
  node-red:
  paperless-data:
  paperless-media:
  broker:
