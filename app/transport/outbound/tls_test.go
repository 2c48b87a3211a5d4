package outbound_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

// issue signs a certificate that is valid for an hour from now. Without an issuer it signs itself.
func issue(w *World, issuer *tls.Certificate, template x509.Certificate) tls.Certificate {
	public, private, err := ed25519.GenerateKey(nil)
	w.Check(err)
	template.NotBefore, template.NotAfter = time.Now(), time.Now().Add(time.Hour)
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: &template, PrivateKey: private}
	}
	der, err := x509.CreateCertificate(rand.Reader, &template, issuer.Leaf, public, issuer.PrivateKey)
	w.Check(err)
	leaf, err := x509.ParseCertificate(der)
	w.Check(err)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private, Leaf: leaf}
}

func trust(w *World, certificate tls.Certificate) {
	w.Flags.CAFile = filepath.Join(w.T.TempDir(), "ca.pem")
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Leaf.Raw})
	w.Check(os.WriteFile(w.Flags.CAFile, text, 0o600))
	w.Restart()
}

// buffered lets both sides of a handshake write at once, as a socket does.
type buffered struct{ net.Listener }

func (l buffered) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	reader, writer := io.Pipe()
	go func() {
		_, _ = io.Copy(conn, reader)
		_ = reader.Close()
		_ = conn.Close()
	}()
	return bufferedConn{conn, writer}, nil
}

type bufferedConn struct {
	net.Conn
	writer *io.PipeWriter
}

func (c bufferedConn) Write(p []byte) (int, error) { return c.writer.Write(p) }
func (c bufferedConn) Close() error                { return c.writer.Close() }

// serveTLS serves at an origin, and returns a function that probes it.
func serveTLS(anna *Client, origin string, config *tls.Config) func() Response {
	w := anna.World
	w.Net.ServeOn(tls.NewListener(buffered{w.Net.Listen(origin)}, config), Status(http.StatusOK))
	hook := anna.WebhookFrom(`{"aktiv":false,"url":"` + origin + `"}`)
	return func() Response { return anna.Do("POST "+hook.Path+"/probe", "") }
}

func showing(certificate tls.Certificate) *tls.Config {
	return &tls.Config{Certificates: []tls.Certificate{certificate}}
}

func TestAPrivateAuthorityCountsOnceItIsEntered(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.Admin("anna")
		authority := issue(w, nil, x509.Certificate{
			Subject: pkix.Name{CommonName: "Home CA"}, IsCA: true, BasicConstraintsValid: true,
		})
		nas := issue(w, &authority, x509.Certificate{DNSNames: []string{"nas.lan"}})
		probe := serveTLS(anna, "https://nas.lan", showing(nas))
		probe().Has("ok", "false").Want(http.StatusOK, "unknown authority", "ZAEHLWERK_CA_FILE")

		trust(w, authority)
		probe().Has("ok", "true")
		serveTLS(anna, "https://other.lan", showing(nas))().Want(http.StatusOK, "not issued for the name other.lan")

		nameless := issue(w, &authority, x509.Certificate{Subject: pkix.Name{CommonName: "old.lan"}})
		serveTLS(anna, "https://old.lan", showing(nameless))().Want(http.StatusOK, "lacks alternative names")

		forClients := issue(w, &authority, x509.Certificate{
			DNSNames: []string{"pi.lan"}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
		})
		serveTLS(anna, "https://pi.lan", showing(forClients))().Want(http.StatusOK, "certificate of pi.lan is invalid")

		w.Sleep(2 * time.Hour)
		probe().Want(http.StatusOK, "has expired")
	})
}

func TestASelfSignedCertificateCountsOnceItIsEntered(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		own := issue(w, nil, x509.Certificate{IPAddresses: []net.IP{net.ParseIP("192.168.1.5")}})
		probe := serveTLS(w.Admin("anna"), "https://192.168.1.5", showing(own))
		probe().Want(http.StatusOK, "ZAEHLWERK_CA_FILE")
		trust(w, own)
		probe().Has("ok", "true")
	})
}

func TestARefusedHandshakeIsNamed(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		serveTLS(w.Admin("anna"), "https://proxy.lan", &tls.Config{})().Want(http.StatusOK, "broke off the encryption")
	})
}

// HTTP/2 would put the names of headers into lower case, and some receivers compare them as they are spelt.
func TestAReceiverThatOffersHTTP2IsSpokenToInHTTP1(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		own := issue(w, nil, x509.Certificate{DNSNames: []string{"nas.lan"}})
		trust(w, own)
		config := showing(own)
		config.NextProtos = []string{"h2", "http/1.1"}
		spoken := make(chan string, 1)
		w.Net.ServeOn(tls.NewListener(buffered{w.Net.Listen("https://nas.lan")}, config),
			http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { spoken <- r.Proto }))
		w.Admin("anna").Webhook("https://nas.lan")
		Equal(t, "the protocol", <-spoken, "HTTP/1.1")
	})
}
