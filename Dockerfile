FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN make build VERSION=$VERSION BINARY=/image/usr/local/bin/zaehlwerk \
    && mkdir -p /image/etc/ssl/certs /empty \
    && go run ./cmd/zaehlwerk/image roots > /image/etc/ssl/certs/ca-certificates.crt \
    && mkdir -m 1777 /image/tmp

# The binary carries its own time zones.
FROM scratch
COPY --from=build /image/ /
# A new volume takes its owner from this folder. 1000 is a host's first user,
# and the user of the Paperless-ngx and Node-RED images.
COPY --from=build --chown=1000:1000 /empty /data
USER 1000:1000
ENV PATH=/usr/local/bin ZAEHLWERK_DATA=/data ZAEHLWERK_LISTEN=:8420
VOLUME /data
EXPOSE 8420
HEALTHCHECK --interval=1m --timeout=10s --start-period=30s CMD ["zaehlwerk", "health"]
ENTRYPOINT ["zaehlwerk"]
