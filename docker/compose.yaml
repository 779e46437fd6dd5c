# claimrank with Elasticsearch on one machine. docs/operations.md has the commands.
name: claimrank

services:
  claimrank:
    build:
      context: ..
      dockerfile: docker/Dockerfile
      target: cpu
    environment:
      CLAIMRANK_STORE: http://elasticsearch:9200
      CLAIMRANK_STORE_USER: elastic
      CLAIMRANK_STORE_PASSWORD: ${ELASTIC_PASSWORD:?choose a password for Elasticsearch}
      CLAIMRANK_API_KEY: ${CLAIMRANK_API_KEY:?choose a key for searching}
      # With no value here, a variable is passed on only where it is set. An empty key would be refused.
      CLAIMRANK_WRITE_KEY:
      CLAIMRANK_PROXY_SECRET:
      CLAIMRANK_ALLOWED_HOSTS:
      CLAIMRANK_ALLOW_FETCH:
      CLAIMRANK_USPTO_API_KEY:
      CLAIMRANK_OPS_KEY:
      CLAIMRANK_OPS_SECRET:
    ports:
      - 127.0.0.1:8000:8000
    networks: [default, store]
    volumes:
      - claimrank:/data
    depends_on:
      elasticsearch:
        condition: service_healthy
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 130s
    restart: unless-stopped

  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:8.19.3
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false"
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?choose a password for Elasticsearch}
      ES_JAVA_OPTS: -Xms2g -Xmx2g
    networks: [store]
    volumes:
      - elasticsearch:/usr/share/elasticsearch/data
    healthcheck:
      test:
        - CMD-SHELL
        - curl -fsS -u "elastic:$$ELASTIC_PASSWORD" "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=5s"
      interval: 10s
      timeout: 10s
      start_period: 2m
    restart: unless-stopped

networks:
  # Searches carry the claim's words, so the cluster has no published port and no way out.
  store:
    internal: true

volumes:
  claimrank:
  elasticsearch:
