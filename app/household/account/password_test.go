package account_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/crypto/argon2"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
)

func TestAnAddressGetsTwentyWrongPasswordsAMinute(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		accounts := w.App.Accounts
		create(w, "anna", true)
		var guesses sync.WaitGroup
		var hashed atomic.Int32
		for i := range 80 {
			guesses.Go(func() {
				_, err := accounts.CheckPassword(phone, fmt.Sprint("name", i), "a guess")
				if !fault.Is(err, fault.TooOften) {
					hashed.Add(1)
				}
			})
		}
		w.Check(failure(accounts.CheckPassword(laptop, "anna", password)))
		guesses.Wait()
		Equal(t, "guesses that were checked", hashed.Load(), 20)
		refused(t, failure(accounts.CheckPassword(phone, "anna", password)), "Wait a minute")
		w.Sleep(time.Minute)
		w.Check(failure(accounts.CheckPassword(phone, "anna", password)))
	})
}

func TestAHashIsCheckedAtItsOwnCostAndThenRenewed(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		create(w, "anna", true)
		store := func(cost string) {
			salt, encode := []byte("sixteen bytes..."), base64.RawStdEncoding.EncodeToString
			key := argon2.IDKey([]byte(password), salt, 3, 64, 2, 32)
			hash := fmt.Sprintf("$argon2id$v=19$%s$%s$%s", cost, encode(salt), encode(key))
			w.Check(w.App.DB.Write(func(tx *db.Tx) error {
				return tx.Exec(`UPDATE users SET password_hash = ?`, hash)
			}))
		}
		for _, absurd := range []string{"m=4000000000,t=3,p=2", "m=64,t=0,p=2", "m=64,t=3,p=0"} {
			store(absurd)
			refused(t, failure(w.App.Accounts.CheckPassword(phone, "anna", password)), "is wrong")
		}

		store("m=64,t=3,p=2")
		refused(t, failure(w.App.Accounts.CheckPassword(phone, "anna", "a guess")), "is wrong")
		w.Check(failure(w.App.Accounts.CheckPassword(phone, "anna", password)))
		stored, err := db.Value[string](w.App.DB, `SELECT password_hash FROM users`)
		w.Check(err)
		Equal(t, "the stored cost", strings.Split(stored, "$")[3], "m=19456,t=2,p=1")
		w.Check(failure(w.App.Accounts.CheckPassword(phone, "anna", password)))
	})
}
