apiVersion: apps/v1
kind: Deployment
metadata:
  name: workers
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: phasesweep-worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: phasesweep-worker
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: worker
          image: phasesweep
          # It starts a thread for each CPU of its limit.
          args:
            - worker
            - --access=/access/worker.access
            - --log-format=json
          resources:
            requests: { cpu: "2", memory: 1Gi }
            limits: { cpu: "2", memory: 6Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: access, mountPath: /access, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        # The pods wait until this Secret has been made from the coordinator's worker.access.
        - name: access
          secret: { secretName: worker-access, defaultMode: 0440 }
        - { name: tmp, emptyDir: {} }
---
# A worker with runs uses all of its CPUs and an idle one none, so the workers multiply while there is work.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: workers
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: workers }
  minReplicas: 1
  maxReplicas: 32
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 50 }
