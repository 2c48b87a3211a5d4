# "make dist" gives the variables.
name: zaehlwerk
arch: ${DEB_ARCH}
version: ${DEB_VERSION}
version_schema: none
section: net
priority: optional
maintainer: ${DEB_MAINTAINER}
license: MIT
description: |
  counter notifier for a household's document management
  Zählwerk keeps four numbers per person: new mail, to do, upcoming and overdue
  deadlines. It reads them from Paperless-ngx, a scanner folder or its own list,
  and pushes each change to Node-RED, Home Assistant, Homey, a phone and others.
depends: [passwd]
recommends: [ca-certificates]
contents:
  - {src: "${STAGE}/zaehlwerk", dst: /usr/bin/zaehlwerk, expand: true, file_info: {mode: 0755}}
  - {src: "${STAGE}/debian.service", dst: /lib/systemd/system/zaehlwerk.service, expand: true, file_info: {mode: 0644}}
  - {src: cmd/zaehlwerk/debian/zaehlwerk.env, dst: /etc/zaehlwerk.env, type: config, file_info: {mode: 0600}}
  - {src: LICENSE, dst: /usr/share/doc/zaehlwerk/copyright, file_info: {mode: 0644}}
  - {src: "${STAGE}/changelog.gz", dst: /usr/share/doc/zaehlwerk/changelog.gz, expand: true, file_info: {mode: 0644}}
  - {src: "${STAGE}/zaehlwerk.1.gz", dst: /usr/share/man/man1/zaehlwerk.1.gz, expand: true, file_info: {mode: 0644}}
  - {src: docs/changelog.md, dst: /usr/share/doc/zaehlwerk/upgrading.md, file_info: {mode: 0644}}
  - {src: cmd/zaehlwerk/debian/lintian-overrides, dst: /usr/share/lintian/overrides/zaehlwerk, file_info: {mode: 0644}}
scripts:
  preinstall: cmd/zaehlwerk/debian/preinst
  postinstall: cmd/zaehlwerk/debian/postinst
  preremove: cmd/zaehlwerk/debian/prerm
  postremove: cmd/zaehlwerk/debian/postrm
