apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "agent-canvas.metadata" . | nindent 2 }}
spec:
  serviceName: {{ .Release.Name | quote }}
  replicas: 1
  selector:
    matchLabels:
      {{- include "agent-canvas.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "agent-canvas.selector" . | nindent 8 }}
    spec:
      {{- if .Values.rbac.role }}
      serviceAccountName: {{ .Release.Name | quote }}
      {{- else }}
      automountServiceAccountToken: false
      {{- end }}
      enableServiceLinks: false
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      securityContext:
        runAsNonRoot: true
        runAsUser: {{ int .Values.user }}
        runAsGroup: {{ int .Values.user }}
        fsGroup: {{ int .Values.user }}
        # Otherwise every start would make the private files readable by the group.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: server
          image: {{ .Values.server.image | quote }}
          # With no --host, a server that has found no key listens only inside the pod.
          args: [--port, "8000"]
          ports: [{ name: server, containerPort: 8000 }]
          env:
            {{- include "agent-canvas.environment" . | nindent 12 }}
            {{- include "agent-canvas.secret" (list . "OH_SESSION_API_KEYS_0" "key") | nindent 12 }}
            {{- include "agent-canvas.secret" (list . "OH_SECRET_KEY" "encryptionKey") | nindent 12 }}
            - { name: OH_ENABLE_VSCODE, value: "false" }
            - { name: OH_CONVERSATION_WORKTREE_ROOT, value: /data/worktrees }
            # The only server that can have held a lease is the one that this pod replaces.
            - { name: OH_LEASE_TTL_SECONDS, value: "0" }
            {{- with .Values.server.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          readinessProbe:
            httpGet: { path: /ready, port: 8000 }
            timeoutSeconds: 10
          resources: {{ toJson .Values.server.resources }}
          {{- include "agent-canvas.container" . | nindent 10 }}
        {{- if .Values.automation.image }}
        - name: automation
          image: {{ .Values.automation.image | quote }}
          command: [{{ .Values.automation.python | quote }}, -m, uvicorn, "openhands.automation.app:app"]
          args: [--host, 0.0.0.0, --port, "8001"]
          ports: [{ name: automation, containerPort: 8001 }]
          env:
            {{- include "agent-canvas.environment" . | nindent 12 }}
            {{- include "agent-canvas.secret" (list . "AUTOMATION_AGENT_SERVER_API_KEY" "key") | nindent 12 }}
            {{- include "agent-canvas.secret" (list . "AUTOMATION_LOCAL_API_KEY" "key") | nindent 12 }}
            {{- include "agent-canvas.secret" (list . "AUTOMATION_KV_SECRET" "encryptionKey") | nindent 12 }}
            - { name: AUTOMATION_AGENT_SERVER_URL, value: "http://127.0.0.1:8000" }
            - { name: AUTOMATION_BASE_URL, value: "http://127.0.0.1:8001" }
            - { name: AUTOMATION_DB_URL, value: "sqlite+aiosqlite:////data/automations.db" }
            - { name: AUTOMATION_WORKSPACE_BASE, value: /data/runs }
            - { name: AUTOMATION_DISPATCHER_INTERVAL_SECONDS, value: "1" }
            - { name: AUTOMATION_SCHEDULER_INTERVAL_SECONDS, value: "5" }
            - { name: AUTOMATION_MAX_RUN_DURATION, value: "604800" }
            - { name: FILE_STORE, value: local }
            - { name: LOCAL_STORAGE_PATH, value: /data/storage }
          readinessProbe:
            tcpSocket: { port: 8001 }
          resources: {{ toJson .Values.automation.resources }}
          {{- include "agent-canvas.container" . | nindent 10 }}
        {{- end }}
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ .Values.storage.size | quote }} }
