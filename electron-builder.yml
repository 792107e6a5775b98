appId: app.statecraft.desktop
productName: Statecraft
copyright: Copyright © 2027 The Statecraft contributors
directories:
  output: dist
  buildResources: assets
publish: null

files:
  - out/**
  - LICENSE
  - "!node_modules/fs-native-extensions/{src,include}"
  - "!node_modules/fs-native-extensions/prebuilds/{android,ios}-*"
  - "!node_modules/web-tree-sitter/{debug,*.map}"
asarUnpack:
  - "**/*.node"
# The native modules come prebuilt for Node-API, which Electron shares with Node.
npmRebuild: false
electronLanguages: [en-US]

extraMetadata:
  author:
    name: The Statecraft contributors
  # The deb target insists on this field.
  homepage: ""

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  # The app has no cookies, and this would ask for the keychain at every start.
  enableCookieEncryption: false
  # Apple silicon will not run a program whose signature the fuses have broken.
  resetAdHocDarwinSignature: true

fileAssociations:
  - ext: tfstate
    name: Terraform state
    description: Terraform or OpenTofu state
    mimeType: application/x-terraform-state
    role: Editor

linux:
  target: [AppImage, deb]
  icon: assets/icons
  category: Development
  maintainer: The Statecraft contributors
  synopsis: Terraform and OpenTofu state editor
  syncDesktopName: true
appImage:
  # The default is --no-sandbox.
  executableArgs: []
deb:
  # Paths, where the default would allow URLs.
  executableArgs: ["%F"]

mac:
  target: [dmg]
  icon: assets/icons/icon.icns
  category: public.app-category.developer-tools

win:
  target: [nsis]
  icon: assets/icons/icon.ico
nsis:
  oneClick: false
  # File associations need an install for all users.
  perMachine: true
  allowToChangeInstallationDirectory: true
