# From the repository's root:
#   docker build -f docker/Dockerfile --target cpu -t claimrank .
#   docker build -f docker/Dockerfile --target gpu -t claimrank:gpu .
FROM python:3.12-slim-bookworm AS base
# All state is under /data. XDG_DATA_HOME puts the fetch ledger, the class scheme and the matters there.
ENV PATH=/opt/claimrank/bin:$PATH \
    HF_HUB_DISABLE_TELEMETRY=1 \
    HF_HOME=/data/cache/hub \
    CLAIMRANK_CACHE=/data/cache \
    CLAIMRANK_STORE=/data/store \
    XDG_DATA_HOME=/data \
    CLAIMRANK_HOST=0.0.0.0
RUN useradd --uid 10001 --create-home claimrank && install -d -o claimrank -g claimrank /data
VOLUME /data
WORKDIR /data
EXPOSE 8000
# The first start downloads and exports the model.
HEALTHCHECK --interval=15s --timeout=10s --start-period=10m \
    CMD ["python", "-c", "import http.client, os, sys; p = os.environ.get('CLAIMRANK_PORT', ''); c = http.client.HTTPConnection('127.0.0.1', int(p) if p.isdecimal() else 8000); c.request('GET', '/health'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["claimrank"]
CMD ["serve"]

FROM python:3.12-slim-bookworm AS build
WORKDIR /source
RUN python -m venv /opt/claimrank
ENV PATH=/opt/claimrank/bin:$PATH
COPY pyproject.toml README.md LICENSE ./
COPY indexer indexer
COPY reranker reranker
COPY plugin_api plugin_api

# torch only exports and trains. Its default build would bring gigabytes of CUDA libraries.
FROM build AS build-cpu
RUN pip install --no-cache-dir --index-url https://download.pytorch.org/whl/cpu "torch==2.13.*" \
    && pip install --no-cache-dir .

# Here those libraries are wanted: ONNX Runtime loads CUDA 13 and cuDNN 9 from them.
FROM build AS build-gpu
RUN pip install --no-cache-dir "torch==2.13.*" "onnxruntime-gpu[cuda,cudnn]==1.32.*" .

FROM base AS gpu
# Asked for by name, a GPU that is missing stops the server instead of slowing it.
ENV CLAIMRANK_DEVICE=cuda NVIDIA_DRIVER_CAPABILITIES=compute,utility
COPY --from=build-gpu /opt/claimrank /opt/claimrank
USER 10001

FROM base AS cpu
ENV CLAIMRANK_DEVICE=cpu
COPY --from=build-cpu /opt/claimrank /opt/claimrank
USER 10001
