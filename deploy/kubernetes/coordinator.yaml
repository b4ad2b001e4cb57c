apiVersion: v1
kind: Service
metadata:
  name: coordinator
spec:
  selector:
    app.kubernetes.io/name: phasesweep-coordinator
  ports:
    - { name: grpc, port: 7420, targetPort: grpc }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: coordinator
spec:
  # One process holds a store.
  replicas: 1
  serviceName: coordinator
  selector:
    matchLabels:
      app.kubernetes.io/name: phasesweep-coordinator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: phasesweep-coordinator
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        # Otherwise each start would make the access files readable by the group.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: coordinator
          image: phasesweep
          args:
            - coordinator
            - --listen=0.0.0.0:7420
            - --advertise=coordinator
            - --health-listen=0.0.0.0:7421
            - --log-format=json
          env:
            - { name: PHASESWEEP_STORE, value: /store/phasesweep }
          ports:
            - { name: grpc, containerPort: 7420 }
            - { name: health, containerPort: 7421 }
          # Opening a large store takes a while.
          startupProbe:
            grpc: { port: 7421 }
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            grpc: { port: 7421 }
            timeoutSeconds: 5
          livenessProbe:
            grpc: { port: 7421 }
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 4Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: store, mountPath: /store }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: {} }
  volumeClaimTemplates:
    - metadata:
        name: store
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 20Gi }
