# The secret "toolyard" holds DATABASE_URL, TOOLYARD_ENCRYPTION_KEY and TOOLYARD_ADMIN_KEY.
apiVersion: apps/v1
kind: Deployment
metadata: { name: toolyard }
spec:
  replicas: 2
  selector: { matchLabels: { app: toolyard } }
  template:
    metadata: { labels: { app: toolyard } }
    spec:
      # A call may take five minutes, and shutdown waits for it.
      terminationGracePeriodSeconds: 330
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: toolyard
          image: toolyard:0.1.0 # Built from the Dockerfile
          envFrom: [{ secretRef: { name: toolyard } }]
          ports: [{ name: http, containerPort: 3000 }]
          startupProbe:
            { httpGet: { path: /health/live, port: http }, periodSeconds: 2, failureThreshold: 60 }
          livenessProbe: { httpGet: { path: /health/live, port: http }, timeoutSeconds: 5 }
          readinessProbe: { httpGet: { path: /health/ready, port: http }, timeoutSeconds: 5 }
          # Time for the pod to leave the service before it stops listening.
          lifecycle: { preStop: { exec: { command: [sleep, '5'] } } }
          resources: { requests: { cpu: '1', memory: 512Mi } }
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
---
apiVersion: v1
kind: Service
metadata: { name: toolyard }
spec:
  selector: { app: toolyard }
  ports: [{ port: 80, targetPort: http }]
