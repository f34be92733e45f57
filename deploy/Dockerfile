# From the repository's root: docker build -f deploy/Dockerfile -t potluck .

FROM debian:12 AS build
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates libc6-dev && \
    micromamba create -y -p /toolchain -c conda-forge gxx=16 cmake=4.4 && \
    ln -s /toolchain/bin/cmake /toolchain/bin/cpack /usr/local/bin/
ENV CC="/toolchain/bin/gcc --sysroot=/" CXX="/toolchain/bin/g++ --sysroot=/"
COPY . /src
RUN /src/run package

FROM debian:12-slim
RUN --mount=from=build,source=/src/build,target=/build \
    apt-get update && apt-get install -y --no-install-recommends /build/potluck_*.deb && \
    rm -rf /var/lib/apt/lists/* && \
    useradd --system --uid 999 potluck && install -d -o potluck /store
USER 999
VOLUME /store
# These addresses are beyond loopback, so the server starts only with TLS and tokens, or --insecure.
ENV POTLUCK_SERVE_STORE=/store POTLUCK_SERVE_LISTEN=0.0.0.0:50051 POTLUCK_SERVE_HTTP=0.0.0.0:9464
EXPOSE 50051 9464
ENTRYPOINT ["potluck"]
CMD ["serve"]
