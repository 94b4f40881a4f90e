# An existing Secret with the entries "key", which clients present, and "encryptionKey", which must never change.
secretName: agent-canvas

server:
  # Its entrypoint must be the Agent Server. ACP agents and automations need Node.js 22 or later in it.
  image: ghcr.io/openhands/agent-server:1.58.2-python
  # More variables, in the form of a container's env.
  env: []
  resources:
    requests: { cpu: 500m, memory: 1Gi }
    limits: { memory: 4Gi }

automation:
  # An image whose Python has the package openhands-automation. Without one there is no automation service.
  image: ''
  python: python
  resources:
    requests: { cpu: 100m, memory: 512Mi }
    limits: { memory: 1Gi }

storage:
  size: 20Gi
  # Empty means the cluster's default.
  className: ''

rbac:
  # A ClusterRole, such as "view" or "edit", to grant to agents in this namespace alone. Empty means no token at all.
  role: ''

# The user of the official image.
user: 10001
imagePullSecrets: []
