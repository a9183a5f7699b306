#include <gnutls/gnutls.h>
static const unsigned gnutls_server_flags = GNUTLS_SERVER | GNUTLS_NO_SIGNAL;
