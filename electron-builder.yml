appId: app.statecraft.desktop
productName: Statecraft
directories:
  output: dist
files:
  - out/**
asarUnpack:
  - "**/*.node"
npmRebuild: false
linux:
  target: dir
  category: Development
mac:
  target: dir
  category: public.app-category.developer-tools
win:
  target: dir
