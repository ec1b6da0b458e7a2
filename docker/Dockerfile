# Build from the project's root: docker build -f docker/Dockerfile -t mvwatch .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 mvn --batch-mode --quiet -Dquick -Dmaven.test.skip package

FROM eclipse-temurin:17-jre-noble
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home mvwatch \
    && install --directory --owner mvwatch --group mvwatch /var/lib/mvwatch
COPY --from=build /source/agent/target/mvwatch.jar /opt/mvwatch/mvwatch.jar
USER 10001:10001
WORKDIR /var/lib/mvwatch
VOLUME /var/lib/mvwatch
EXPOSE 9364
# Override this if the agent has another port, or TLS.
ENV MVWATCH_HEALTH_URL=http://127.0.0.1:9364/healthz
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s CMD curl --fail --silent --insecure "$MVWATCH_HEALTH_URL" || exit 1
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=70", "-XX:+ExitOnOutOfMemoryError", "-jar", "/opt/mvwatch/mvwatch.jar"]
CMD ["agent", "--config", "/etc/mvwatch/mvwatch.yaml", "--data-dir", "/var/lib/mvwatch"]
