//go:build bench

package bench

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"zaehlwerk/app/base/table"
	"zaehlwerk/e2e/harness"
)

// BenchmarkImport sends tables at the limit and at ten times it to a server that has just started.
// It reports the time until the answer, and the server's CPU time and peak memory.
func BenchmarkImport(b *testing.B) {
	const taken, refused = http.StatusCreated, http.StatusRequestEntityTooLarge
	for _, c := range []struct {
		name   string
		table  func() string
		status int
	}{
		{"5000-rows-csv", func() string { return contractsAsCSV(table.MaxRows) }, taken},
		{"5000-rows-xlsx", func() string { return contractsAsXLSX(b, table.MaxRows) }, taken},
		{"5000-lines", func() string { return typedLines(table.MaxRows) }, taken},
		{"50000-lines", func() string { return typedLines(10 * table.MaxRows) }, refused},
		{"50000-rows-csv", func() string { return contractsAsCSV(10 * table.MaxRows) }, refused},
		{"50000-rows-xlsx", func() string { return contractsAsXLSX(b, 10*table.MaxRows) }, refused},
		{"20-MB", func() string { return strings.Repeat("x", 10*table.MaxBytes) }, refused},
		{"200-MB-unpacked", func() string { return paddedXLSX(b, 200<<20) }, refused},
	} {
		b.Run(c.name, func(b *testing.B) {
			server, body := harness.Serve(b), c.table()
			anna := server.AddUser("anna", true)
			start, cpuBefore := time.Now(), cpuTime(b, server.Process)
			status, reply := harness.Fetch(b, http.MethodPost, server.URL+"/api/v1/ich/eintraege/import", body,
				"Authorization", "Bearer "+anna.Key)
			if status != c.status {
				b.Fatalf("status %d: %.200s", status, reply)
			}
			b.ReportMetric(milliseconds(time.Since(start)), "ms")
			b.ReportMetric(milliseconds(cpuTime(b, server.Process)-cpuBefore), "cpu-ms")
			b.ReportMetric(memory(b, server.Process, "VmHWM"), "peak-MiB")
			b.ReportMetric(float64(len(body))/1000, "sent-KB")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func contractDate(i int) time.Time {
	return time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, i%400)
}

func typedLines(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "Vertrag V%d %s jährlich\n", i, contractDate(i).Format("2.1."))
	}
	return text.String()
}

func contractsAsCSV(n int) string {
	var text strings.Builder
	text.WriteString("Vertrag;Kündigen bis;Turnus;Kosten;Police\n")
	for i := range n {
		fmt.Fprintf(&text, "Vertrag %d;%s;jährlich;%d,50;P-%[1]d\n", i, contractDate(i).Format("02.01.2006"), i%90)
	}
	return text.String()
}

func contractsAsXLSX(b *testing.B, n int) string {
	book := excelize.NewFile()
	headings := []string{"Vertrag", "Kündigen bis", "Turnus", "Kosten", "Police"}
	harness.Check(b, book.SetSheetRow("Sheet1", "A1", &headings))
	for i := range n {
		row := []any{fmt.Sprint("Vertrag ", i), contractDate(i), "jährlich", i % 90, fmt.Sprint("P-", i)}
		harness.Check(b, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &row))
	}
	file, err := book.WriteToBuffer()
	harness.Check(b, err)
	return file.String()
}

func paddedXLSX(b *testing.B, size int) string {
	book := excelize.NewFile()
	book.Pkg.Store("xl/media/padding.bin", make([]byte, size))
	file, err := book.WriteToBuffer()
	harness.Check(b, err)
	return file.String()
}
