apiVersion: v2
name: agent-canvas
description: An Agent Server, and optionally an automation service, for one user of Agent Canvas
type: application
version: 0.1.0
appVersion: 1.58.2
