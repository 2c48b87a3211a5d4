package letter

// cue is what a word says about the dates near it. A word may give several.
type cue uint64

const (
	// What stands right before a date or a period.
	by     cue = 1 << iota // „bis“
	on                     // „am“
	within                 // „innerhalb“
	filler                 // may stand between those and the date
	weekday

	// What is to be done.
	due        // „fällig“
	limit      // „Frist“
	pay        // a verb of paying
	payment    // a noun of paying
	act        // any other thing that the reader does
	remedy     // an act that answers this very letter
	infinitive // the „zu“ of „ist zu tun“
	request    // „müssen“, and all that asks
	asks       // „bitte“
	may        // „können Sie“
	chance     // „Gelegenheit“
	leeway     // „Zeit“
	addressed  // „Sie“, or the form of a command or a label
	atOnce     // „sofort“
	discount   // „Skonto“
	net        // „ohne Abzug“
	noted      // „vorgemerkt“
	forWriter  // the „uns den“ of „wir haben uns den 31.1. vorgemerkt“
	receives   // the „erhalten“ of „wir müssen es bis 31.1. erhalten“

	// What speaks against a deadline.
	otherTopic // the date is about something else, unless the reader is asked to act
	never      // the same, whatever else the clause says
	writerActs // „Sie erhalten“
	undertaken // „wir sind verpflichtet“: the task is the writer's, or somebody else's
	past       // „war“
	ownVerb    // the clause is a statement of its own, and borrows no verb from its sentence
	writer     // „wir“
	savings    // money that is owed to the reader
	happens    // „wird überwiesen“, „erfolgt“: somebody else sees to it
	upkeep     // what is „fällig“ and no payment
	someday    // the period starts with something that may never happen

	// Whether anything is left to pay.
	debited
	paid
	unsure // „falls“, „leider“
	denied // „nicht“
	rest   // „Offener Betrag“
	offer  // the letter is one, if this comes before any bill
	bill
	partly // „Abschlag“, „Anzahlung“

	// The letter's own date.
	ownDate
	billDate
	likelyDate // the letter's own, if it states no other
	otherDate
	reference // „Aktenzeichen“
	reminder
	greeting

	unit    // „Tagen“
	arrival // what a period may count from: „Bekanntgabe“
	muted   // these words only look like cues
)

// vocabulary lists the words of each cue. To teach the finder a word, add it
// here, with a letter in testdata that needs it.
//
// Words are in lower case, with ae for ä and ss for ß. A star stands for any
// beginning or any ending, and a plus joins the words of a phrase.
var vocabulary = map[cue]string{
	by: `bis spaetestens spaet vor by before until till later+than latest laengstens`,
	on: `am zum per on`,
	within: `innerhalb binnen innert within spaetestens later+than bis in+den+naechsten in+the+next
		you+have sie+haben haben+sie du+hast hast+du vor+ablauf`,
	filler: `zum zurn zur den dem der des am the on of von einschliesslich einschl inkl jedoch aber allerspaetestens
		dann nun naechsten kommenden next a ist is date datum weiteren weiterer further
		ablauf+des uhr pm noon midnight close+of+business end+of+day`,
	weekday | filler: `montag dienstag mittwoch donnerstag freitag samstag sonntag mo di mi do fr
		monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri`,

	due: `faellig faelligkeit* *faelligkeit zahlbar zahlungsziel zahlungstermin* zahlungsbedingung*
		zahlungskondition* zahlungstag due payable payment+terms`,
	limit: `*frist fristende fristablauf anmeldeschluss einsendeschluss abgabeschluss meldeschluss bewerbungsschluss
		annahmeschluss abgabetermin abgabedatum rueckgabetermin rueckgabedatum kuendigungstermin deadline closing+date
		*sendetermin antworttermin meldetermin letzter+tag letzte+tag spaetester+termin spaetesten+termin
		last+day`,
	pay: `zahlen zahle zahl zahlt bezahlen bezahle ueberweis* begleich* entricht* einzahlen einzuzahlen nachzahlen
		nachzuzahlen zurueckzuzahlen ausgleich* auszugleichen gleichen+sie pay remit settle transfer be+paid
		be+settled bezahlt+werden bezahlt+sein gezahlt+werden ueberwiesen+werden beglichen+werden beglichen+sein
		if+paid`,
	payment: `zahlung nachzahlung restzahlung anzahlung einzahlung bezahlung mindestzahlung zahlungseingang
		geldeingang *betrag betrages betrags *beitrag forderung *gebuehr verwarnungsgeld geldbusse rueckstand kaution
		rate payment remittance amount balance premium fee fees invoice rent`,
	act: `einspruch* widerspruch* widersprech* klage einwendung* einwaende beschwerde rechtsbehelf anfecht*
		angefochten kuendigen kuendigung gekuendigt kuendigungsrecht sonderkuendigung* widerruf* zuruecktreten
		antwort antworten beantworten rueckantwort rueckmeld* stellung stellungnahme aeussern aeusserung mitteil*
		mitzuteilen teilen+sie teile teilt bescheid+geben geben+sie gebt gib sagen+sie informieren+sie wissen+lassen
		melden melde meldet anmeld* anzumelden abmeld* zurueckmelden zurueckzumelden zusage absage absagen zusagen
		bestaetigen+sie zu+bestaetigen um+bestaetigung zustimm* zuzustimmen unterschr* unterzeichn* ausfuell*
		auszufuellen ausgefuellt* senden sende sendet schicken schicke zuruecksend* zurueckschick* *zusenden
		*zuschicken uebersend* uebermitt* einreich* *zureichen reichen+sie eingereicht nachreich* vorlegen vorzulegen
		legen+sie vorlage vorliegen eingehen eingeht eingegangen+sein eingegangen+ist eingang zugehen zugegangen+sein
		abgeben *zugeben abgabe abgegeben mitgeben mitbringen mitzubringen bringen+sie rueckgabe zurueckgeben
		nachweisen nachzuweisen weisen+sie beantrag* antrag *antrag ablesen abzulesen lesen+sie abholen abholung
		abzuholen holen+sie beseitig* entfernen zu+raeumen raeumen+sie beheben vereinbaren eintragen einzutragen
		tragen+sie benoetigen brauchen+wir wir+brauchen erwarten erbeten erbitten nachholen vornehmen vorzunehmen
		veranlassen verlaengern+sie erneuern respond response reply rsvp answer return returned submit* send sign
		signed complete completed confirm provide appeal object objection* dispute challenge cancel cancelled
		cancellation withdraw notify tell+us let+us+know contact+us inform+us register apply application* file filed
		renew reach+us be+received we+receive not+receive hear+from hand+in handed+in bring upload collect vacate
		remove give+notice opt+out einlegen *zulegen erheben erhoben eingelegt zurueck bescheid+sagen bescheid+sagt
		*zufuehren vorfuehren *zubringen *zuholen *zuteilen anzeigen anzuzeigen geltend erklaeren anhoerung
		kurze+nachricht u+.+a+.+w+.+g`,
	request: `gebeten aufgefordert muss muessen muesst must required requested`,
	request | asks: `bitte bitten erbeten erbitten ersuchen fordern auffordern benoetigt benoetige benoetigen brauche
		brauchen erwartet erwarte erwarten entgegen erbitte fordere dankbar
		ueber+ihre+ueberweisung ueber+ihre+zahlung ueber+ihren+zahlungseingang
		expect require we+receive sind+aufgefordert sind+gebeten grateful appreciate please kindly ask need needs`,
	remedy:       `einspruch* widerspruch* widersprech* klage beheben beseitigen appeal object`,
	addressed:    `sie du euch you`,
	infinitive:   `zu abzu* anzu* aufzu* auszu* beizu* darzu* einzu* mitzu* nachzu* vorzu* zuzu* zurueckzu*`,
	may:          `kann koennen koennt duerfen moeglich genuegt can may you+have`,
	may | chance: `gelegenheit`,
	leeway:       `zeit`,
	atOnce: `sofort sofortige* umgehend* unverzueglich* immediate* upon+receipt on+receipt at+once bei+erhalt
		nach+erhalt nach+rechnungserhalt bei+rechnungserhalt mit+zugang`,
	discount:  `skonto* skonti discount* reduced fruehzahler* nachlass off+if`,
	net:       `netto net ohne+abzug ohne+skonto kein+skonto no+discount without+discount`,
	noted:     `vorgemerkt notiert`,
	forWriter: `uns+den mir+den uns+als mir+als`,
	receives:  `erhalten vorliegen bekommen receive`,

	otherTopic: `gueltig* gilt gelten *laufzeit laeuft *zeitraum befristet verlaengert *schutz liefer* geliefert
		zugestellt versand* versendet garantie* gewaehrleist* bindefrist aufbewahr* *bindungsfrist *bindung verjaehr*
		bewilligt geschlossen gesperrt bearbeit* geboren geburts* angebot* erstatt* rueckerstatt* guthaben* valid*
		expire* expiry period covered cover deliver* dispatch* shipped arrive warranty guarantee* closed offer quote
		quotation refund* born baby stand verstaendnis geduld warten nutzen benutzen bewahren deckung umleitung
		gedulden patience wait allow keep use`,
	never: `beruecksichtigt+sind sind+beruecksichtigt wurden+beruecksichtigt haben+wir+beruecksichtigt
		gutschein* einloesbar gewinnspiel* sparen sichern+sie aktion aktions* auszahlung* ausgezahlt
		voucher coupon redeemable prize are+included are+shown are+reflected been+included been+credited be+credited
		be+refunded weiterhin bei+ihnen+eingehen bei+ihnen+ein bei+ihnen+eintreffen bei+ihnen+sein reach+you
		damit+innerhalb somit+innerhalb reach+your auf+ihrem+konto auf+ihr+konto paid+into+your paid+to+you
		into+your+account`,
	writerActs: `erhalten+sie sie+erhalten bekommen+sie sie+bekommen geht+ihnen wird+ihnen werden+ihnen
		you+will+receive you+should+receive you+will+get you+will+hear`,
	undertaken: `wir+sind+verpflichtet sind+wir+verpflichtet wir+verpflichtet wir+sind+gesetzlich sind+wir+gesetzlich
		wir+sind+gehalten sind+wir+gehalten wir+muessen muessen+wir ich+muss muss+ich aufgefordert+, gebeten+,
		bemuehen+uns uns+bemuehen bemueht+, hoffen+, hoffe+, versuchen+, geplant+, planen+, beabsichtigt+,
		beabsichtigen+, wer+bis wer+noch+bis wer+sich+bis
		we+are+required we+are+obliged we+must we+have+to we+have+asked we+aim we+hope we+intend`,
	past: `war waren wurde wurden hatten hatte gewesen urspruenglich* abgelaufen verstrichen
		was were had originally asked`,
	ownVerb: `ist sind bleibt bleiben wird werden findet finden dauert dauern steht stehen is are will remains remain`,
	writer:  `wir ich we`,
	savings: `festgeld* sparbrief* termingeld* sparvertrag* anlagebetrag anlagebestaetigung ablaufleistung
		kapitalauszahlung dividend* ausschuettung* zinsgutschrift ertragsgutschrift kupon
		*anleihe *anleihen depot* nennwert wertpapier* maturity matures fixed+deposit
		entgeltabrechnung gehaltsabrechnung lohnabrechnung bezuegemitteilung auszahlungsbetrag payslip`,
	happens: `wird werden erfolgt verbucht gebucht gutgeschrieben will+be`,
	upkeep: `*impfung *wartung inspektion *untersuchung *pruefung hu tuev *kontrolle vorsorge *wechsel eichung kehrung
		vaccination booster service inspection mot check`,
	someday: `schadenfall schadensfall schaeden versicherungsfall aenderungen umzug maengel reklamation*
		retoure* umtausch* ware waren artikel verlust jeweils jederzeit kuendigungsfrist in+the+event
		any+changes damage* defects goods item items notice+period moving`,

	debited: `abgebucht abbuchen abbuchung* buchen+wir wir+buchen eingezogen einziehen ziehen+wir wir+ziehen
		bankeinzug einzug+erfolgt lastschrift lastschrifteinzug lastschriftverfahren basislastschrift belasten
		belastet direct+debit debited autopay auto+-+pay automatic+payment be+charged+to charge+your be+collected
		automatically+charged charged+automatically paid+automatically be+taken+from take+payment nichts+weiter+tun
		nichts+zu+tun nichts+unternehmen nichts+weiter+zu keine+zahlung+erforderlich ueberweisen+sie+nicht
		nicht+ueberweisen nichts+ueberweisen nichts+zu+zahlen nichts+zu+ueberweisen nicht+zu+ueberweisen bezahlt+mit
		bezahlt+per bar+bezahlt bar+erhalten dankend do+not+pay nothing+to+pay no+payment+is no+payment+required
		no+action`,
	paid: `bezahlt beglichen ausgeglichen betrag+erhalten zahlung+erhalten gutschrift guthaben
		paid settled payment+received received+your+payment received+with+thanks credit+note in+credit
		zu+ihren+gunsten in+your+favour in+your+favor`,
	unsure: `wenn falls sofern soweit sollte sollten wuerde wuerden koennen koennten konnte konnten moechten erteilen
		leider ruecklastschrift fehlgeschlagen zurueckgegeben zurueckgebucht widerrufen erloschen alternativ
		inzwischen zwischenzeitlich muss muessen eventuell* etwaige* bequem* nutzen+sie verrechnet
		if should unless could can would failed unable declined returned cancelled must set+up switch once behalf
		einfach+per`,
	denied: `nicht kein keine keinen not no`,
	rest:   `offener+betrag offen restbetrag zahlbetrag zu+zahlen amount+due balance+due total+due outstanding`,
	offer: `angebot angebotsnummer kostenvoranschlag auftragsbestaetigung bestellbestaetigung lieferschein
		quote quotation estimate order+confirmation`,
	bill: `*rechnung rechnungsdatum rechnungsnummer rechnungsnr *bescheid mahnung zahlungserinnerung liquidation
		invoice bill fee+note`,
	partly: `abschlag* abschlaege* vorauszahlung* anzahlung teilzahlung teilbetrag kuenftig* zukuenftig* letzte
		letzten laufende bisher* vorjahr* abzueglich deposit instalment* installment* future last previous less`,

	ownDate: `datum date dated briefdatum bescheiddatum mahndatum ausstellungsdatum erstellungsdatum druckdatum
		erstellt ausgestellt ausgefertigt issued date+of+issue issue+date letter+date notice+date date+of+notice
		date+of+this+notice statement+date`,
	billDate: `rechnungsdatum belegdatum abrechnungsdatum invoice+date bill+date billing+date date+of+invoice
		re+.+-+dat rg+.+-+dat rechn+.+-+dat datum+/+lieferdatum datum+/+leistungsdatum und+lieferdatum
		und+leistungsdatum`,
	likelyDate: `stand tag unser+schreiben+vom mein+schreiben+vom`,
	otherDate: `*datum vom *zeitraum *beginn *ende *termin tattag tatzeit liefertag ablauf geboren period due+date
		delivery+date order+date service+date start+date end+date birth+date payment+date ship+date renewal+date
		date+of+birth date+of+delivery date+of+service date+of+supply`,
	reference: `zeichen aktenzeichen kassenzeichen geschaeftszeichen az nr idnr *nummer ref`,
	reminder:  `mahnung zahlungserinnerung erinnerung reminder overdue past+due`,
	greeting:  `sehr+geehrte sehr+geehrter liebe lieber guten+tag hallo dear hello`,

	unit: `tag tage tagen *tagen *tage woche wochen monat monate monaten monats monates
		day days week weeks fortnight month months`,
	arrival: `bekanntgabe zustellung zugang erhalt empfang eingang heute *datum rechnungs* ausstellung rechtskraft
		bescheid* schreiben* brief* mitteilung vertragsschluss vertragsabschluss
		receipt receiving date today service invoice issue letter notice`,
	muted: `due+to bitte+beachten please+note nach+wie+vor vor+allem vor+ort bis+auf bis+zu+einem ab+sofort
		mit+sofortiger with+immediate effective+immediately please+quote schaden der+gutschrift
		statement+closing+date`,
}
