apiVersion: v1
kind: Namespace
metadata:
  name: phasesweep
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
# Only the coordinator's TLS port takes connections. The kubelet's probes are exempt from policies.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: only-grpc
spec:
  podSelector: {}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: 7420
