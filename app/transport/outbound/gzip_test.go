package outbound_test

import (
	"net/http"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/transport/outbound"
)

func TestTheLimitOfAPackedReplyHoldsForItsUnpackedBytes(t *testing.T) {
	onNetwork(t, func(t *testing.T, n network) {
		n.Serve("http://nas.lan", http.HandlerFunc(gzipBomb))
		request := outbound.Request{Method: http.MethodGet, URL: "http://nas.lan", Gzip: true, WholeReply: 4 << 20}
		Equal(t, "unpacked bytes", len(n.do(request).Body), 4<<20)
		request.WholeReply--
		Equal(t, "cause", n.do(request).Cause.Key, "outbound.reply_too_large")
	})
}
