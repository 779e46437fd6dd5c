# Added to compose.yaml with a second -f. The host needs the NVIDIA Container Toolkit.
services:
  claimrank:
    build:
      target: gpu
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]
