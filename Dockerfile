# The OpenEnv environments, on port 8000. This image is untested: see docs/review.md.
FROM debian:12-slim AS build
WORKDIR /proctor
COPY . .
RUN ./dev package

FROM debian:12-slim
COPY --from=build /proctor/dist/ /tmp/dist/
RUN apt-get update \
    && apt-get install -y --no-install-recommends /tmp/dist/*.deb python3 ca-certificates libcurl4 \
    && rm -rf /tmp/dist /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 proctor
USER proctor
WORKDIR /home/proctor

# OpenEnv's client sends no key. To ask for one, set PROCTOR_API_KEY and PROCTOR_NO_AUTH=0.
ENV HOST=0.0.0.0 PORT=8000 WORKERS=1 MAX_CONCURRENT_ENVS=32 PROCTOR_NO_AUTH=1
EXPOSE 8000
HEALTHCHECK CMD python3 -c "import urllib.request as u; u.urlopen('http://127.0.0.1:$PORT/health')"
ENTRYPOINT ["proctor"]
CMD ["serve"]
