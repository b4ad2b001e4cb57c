apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: phasesweep
resources:
  - namespace.yaml
  - coordinator.yaml
  - workers.yaml
images:
  # Set `newName` to where you have pushed the image of ../Dockerfile.
  - name: phasesweep
    newName: phasesweep
    newTag: 0.1.0
