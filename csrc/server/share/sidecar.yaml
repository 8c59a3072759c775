# Each pod leases a worker through a sortidd sidecar (Kubernetes 1.29 or later), and the
# application makes ids in its own process. Replace both images, and make the secret:
#   kubectl create secret generic sortidd \
#     --from-literal=lease=postgresql://sortid:PASSWORD@db.example/sortid \
#     --from-literal=token="$(sortid gen 'nanoid length=32')"
# The pods share the 32 workers of datacenter 31, so leave some spare for rollouts. The store knows
# nothing of fixed workers, which keep the other datacenters. If there are none anywhere, write
# datacenter=lease in both specs, and the pods share all 1,024.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  replicas: 3
  selector:
    matchLabels: { app: app }
  template:
    metadata:
      labels: { app: app }
    spec:
      # Both containers write the state files, so they run as one user.
      securityContext: { runAsNonRoot: true, runAsUser: 10001, fsGroup: 10001 }
      initContainers:
        - name: sortidd
          image: registry.example/sortidd
          restartPolicy: Always # starts before the application, and stops after it
          command:
            - sortidd
            - --listen=0.0.0.0:7608 # the kubelet's probes come from outside the pod
            - --token-file=/etc/sortidd/token
            - --state=/run/sortid
            - ids=snowflake datacenter=31 worker=lease
          env:
            - name: SORTIDD_LEASE
              valueFrom:
                secretKeyRef: { name: sortidd, key: lease }
          ports:
            - { name: sortidd, containerPort: 7608 }
          startupProbe:
            httpGet: { path: /readyz, port: 7608 }
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            httpGet: { path: /readyz, port: 7608 }
            periodSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: 7608 }
          resources:
            requests: { cpu: 10m, memory: 32Mi }
          securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true }
          volumeMounts:
            - { name: state, mountPath: /run/sortid }
            - { name: token, mountPath: /etc/sortidd, readOnly: true }
      containers:
        - name: app
          image: registry.example/app
          env:
            - name: ID_SPEC
              value: snowflake datacenter=31 worker=lease state=/run/sortid
          volumeMounts:
            - { name: state, mountPath: /run/sortid }
      volumes:
        # The store remembers each worker's ceiling, so this folder need not outlive the pod.
        - name: state
          emptyDir: { medium: Memory }
        - name: token
          secret:
            secretName: sortidd
            items: [{ key: token, path: token }]
