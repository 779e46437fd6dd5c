# Added to compose.yaml with a second -f. The host needs the NVIDIA Container Toolkit.
services:
  claimrank:
    # Under the other file's name, a CPU image that is already built would run.
    image: claimrank-gpu
    pull_policy: never
    build:
      target: gpu
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]
