apiVersion: v1
kind: Service
metadata:
  {{- include "agent-canvas.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "agent-canvas.selector" . | nindent 4 }}
  ports:
    - { name: server, port: 8000 }
    {{- if .Values.automation.image }}
    - { name: automation, port: 8001 }
    {{- end }}
