{{- define "agent-canvas.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "agent-canvas.metadata" -}}
name: {{ .Release.Name | quote }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "agent-canvas.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "agent-canvas.container" -}}
workingDir: /data
volumeMounts: [{ name: data, mountPath: /data }]
securityContext:
  allowPrivilegeEscalation: false
  capabilities: { drop: [ALL] }
{{- end }}

{{- define "agent-canvas.environment" -}}
- { name: HOME, value: /data }
- { name: DO_NOT_TRACK, value: "1" }
- { name: ANONYMIZED_TELEMETRY, value: "false" }
- { name: LITELLM_LOCAL_MODEL_COST_MAP, value: "True" }
- { name: ACP_PROMPT_MAX_RETRIES, value: "0" }
{{- end }}

{{/* Takes the chart's context, a variable's name and an entry of the Secret. */}}
{{- define "agent-canvas.secret" -}}
- name: {{ index . 1 }}
  valueFrom:
    secretKeyRef:
      name: {{ required "secretName must name the Secret that holds the keys" (first .).Values.secretName | quote }}
      key: {{ last . }}
{{- end }}
