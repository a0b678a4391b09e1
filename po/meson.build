import('i18n').gettext('slipway', preset: 'glib')
