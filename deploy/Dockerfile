# Build from the repository's root: docker build -f deploy/Dockerfile -t phasesweep:0.1.0 .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN deploy/build-static /phasesweep

FROM debian:bookworm-slim
COPY --from=build /phasesweep /usr/local/bin/phasesweep
# A new volume takes the owner of the folder that it is mounted on.
RUN install -d -o 65532 -g 65532 -m 700 /store /access
USER 65532:65532
WORKDIR /tmp
EXPOSE 7420
ENTRYPOINT ["phasesweep"]
CMD ["--help"]
