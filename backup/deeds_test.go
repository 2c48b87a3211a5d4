package backup_test

import "testing"

func TestDeedsAndRestsReturnOnANewMachine(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		for _, title := range []string{"Miete", "Steuer"} {
			h.addEntry(title)
		}
		rent := "PATCH ich/posten/" + h.anna.Do("GET ich/posten?suche=miete", "").Get("0.id")
		tax := "PATCH ich/posten/" + h.anna.Do("GET ich/posten?suche=steuer", "").Get("0.id")
		h.anna.Do(rent, `{"erledigt":true}`).Want(200)
		h.anna.Do(tax, `{"erinnern":"2027-02-01"}`).Want(200)
		file := h.backUp()
		h.onNewMachine()
		h.Start()
		h.restore(file, false)

		h.anna.Do("GET ich/verlauf", "").Has("#", "2", "1.titel", "Miete", "1.wer", "anna")
		h.anna.Do("GET ich/posten?suche=steuer", "").Has("0.erinnern", "2027-02-01", "0.zaehlt", "[]")
		h.anna.Do(rent, `{"rueckgaengig":true}`).Want(200)
		h.anna.Do("GET ich/posten?suche=miete", "").Has("#", "1")
	})
}
